package dev.docket.source;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Finds the files of a program and reads their text, within the limits. */
final class ProgramFiles {
  private static final int MAX_FILES = 1_000;
  private static final int MAX_ENTRIES = 50_000;
  private static final int MAX_FOLDER_DEPTH = 64;

  private ProgramFiles() {}

  static ProgramSource read(Path path) {
    Map<String, String> texts = new LinkedHashMap<>();
    int bytesLeft = ProgramSource.MAX_BYTES;
    Path current = path;
    try {
      for (Path file : Files.isDirectory(path) ? list(path) : List.of(path)) {
        current = file;
        try (InputStream in = Files.newInputStream(file)) {
          byte[] bytes = in.readNBytes(bytesLeft + 1);
          bytesLeft -= bytes.length;
          if (bytesLeft < 0) {
            return ProgramSource.tooLarge(file.toString());
          }
          texts.put(file.toString(), decode(bytes));
        }
      }
    } catch (NoSuchFileException missing) {
      return unreadable(current, "There is no such file or folder.");
    } catch (CharacterCodingException notText) {
      return unreadable(current, "The file is not UTF-8 text.");
    } catch (FolderTooLarge tooLarge) {
      return unreadable(path, String.valueOf(tooLarge.getMessage()));
    } catch (IOException failure) {
      return unreadable(current, "It cannot be read: " + failure + ".");
    }
    return texts.isEmpty()
        ? unreadable(path, "The folder holds no .yaml, .yml or .json file of a program.")
        : new ProgramSource(texts);
  }

  private static String decode(byte[] bytes) throws IOException {
    var text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
    }
    return text.toString();
  }

  private static List<Path> list(Path folder) throws IOException {
    var finder = new ProgramFileVisitor(folder);
    Files.walkFileTree(folder, EnumSet.of(FileVisitOption.FOLLOW_LINKS), MAX_FOLDER_DEPTH, finder);
    finder.found.sort(Comparator.comparing(file -> file.toString().replace('\\', '/')));
    return finder.found;
  }

  private static ProgramSource unreadable(Path path, String message) {
    return new ProgramSource(new ProgramSource.ReadError(path.toString(), message));
  }

  private static final class FolderTooLarge extends RuntimeException {
    FolderTooLarge(String message) {
      super(message, null, false, false);
    }
  }

  private static final class ProgramFileVisitor extends SimpleFileVisitor<Path> {
    private final Path root;
    private final List<Path> found = new ArrayList<>();
    private int entries;

    ProgramFileVisitor(Path root) {
      this.root = root;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      String name = visit(folder);
      return !folder.equals(root) && (name.startsWith(".") || name.equals("tests"))
          ? FileVisitResult.SKIP_SUBTREE
          : FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      String name = visit(file);
      if (name.matches("[^.].*\\.(ya?ml|json)") && !name.matches(".*\\.test\\.(ya?ml|json)")) {
        found.add(file);
      }
      if (found.size() > MAX_FILES) {
        throw new FolderTooLarge("A program has at most " + MAX_FILES + " files.");
      }
      return FileVisitResult.CONTINUE;
    }

    private String visit(Path path) {
      if (++entries > MAX_ENTRIES) {
        throw new FolderTooLarge("The folder holds more than " + MAX_ENTRIES + " entries.");
      }
      return String.valueOf(path.getFileName()).toLowerCase(Locale.ROOT);
    }
  }
}
