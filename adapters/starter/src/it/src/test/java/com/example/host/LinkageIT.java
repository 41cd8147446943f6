package com.example.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** Docket is compiled against one line of Boot. This finds calls that another line lacks. */
class LinkageIT {
  /** Copied libraries, the standalone server's Tomcat, and code for one line alone. */
  private static final String EXEMPT = ".*(/shaded/|/web/tomcat/|\\$Boot\\d).*";

  private static final String MANAGED =
      "(org/springframework|io/micrometer|jakarta|com/zaxxer|org/postgresql|com/github/benmanes)/.*";

  private final Set<String> missing = new TreeSet<>();

  @Test
  void everyCallToALibraryThatBootManagesHasItsTarget() throws IOException {
    Resource[] classes =
        new PathMatchingResourcePatternResolver().getResources("classpath*:dev/docket/**/*.class");
    for (Resource file : classes) {
      var reader = new ClassReader(file.getContentAsByteArray());
      if (!reader.getClassName().matches(EXEMPT)) {
        reader.accept(new Calls(reader.getClassName()), ClassReader.SKIP_DEBUG);
      }
    }
    assertThat(classes).isNotEmpty();
    assertThat(missing).isEmpty();
  }

  private final class Calls extends ClassVisitor {
    private final String caller;

    Calls(String caller) {
      super(SpringAsmInfo.ASM_VERSION);
      this.caller = caller;
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String type, String generic, String[] thrown) {
      return new MethodVisitor(api) {
        @Override
        public void visitMethodInsn(
            int opcode, String owner, String callee, String descriptor, boolean onInterface) {
          if (owner.matches(MANAGED) && !exists(owner, callee + descriptor)) {
            missing.add(caller + " calls " + owner + "." + callee + descriptor);
          }
        }
      };
    }
  }

  private static boolean exists(String owner, String signature) {
    try {
      Class<?> type =
          Class.forName(owner.replace('/', '.'), false, LinkageIT.class.getClassLoader());
      return Stream.concat(
              Arrays.stream(type.getDeclaredConstructors()).map(LinkageIT::signature),
              methods(type).map(method -> method.getName() + Type.getMethodDescriptor(method)))
          .anyMatch(signature::equals);
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  private static String signature(Constructor<?> constructor) {
    return "<init>" + Type.getConstructorDescriptor(constructor);
  }

  /** Protected and inherited ones too. */
  private static Stream<Method> methods(Class<?> type) {
    return type == null
        ? Arrays.stream(Object.class.getMethods())
        : Stream.of(
                Arrays.stream(type.getMethods()),
                Arrays.stream(type.getDeclaredMethods()),
                methods(type.getSuperclass()))
            .flatMap(each -> each);
  }
}
