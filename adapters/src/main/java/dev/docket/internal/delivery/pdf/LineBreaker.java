package dev.docket.internal.delivery.pdf;

import com.openhtmltopdf.extend.FSTextBreaker;
import com.openhtmltopdf.layout.UrlAwareLineBreakIterator;
import java.text.BreakIterator;
import java.util.Locale;

/**
 * Says where a line may break: between words, and inside a very long one, which would otherwise
 * push a table's other columns off the page. CSS's {@code break-word} would also split amounts.
 */
final class LineBreaker implements FSTextBreaker {
  private static final int MAX_UNBROKEN = 32;

  private final FSTextBreaker words =
      new UrlAwareLineBreakIterator(BreakIterator.getLineInstance(Locale.ROOT));
  private final BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
  private int last;
  private int wordEnd;

  @Override
  public void setText(String text) {
    words.setText(text);
    characters.setText(text);
    last = 0;
    wordEnd = 0;
  }

  @Override
  public int next() {
    PdfRenderer.stopIfInterrupted(); // Layout itself never looks.
    if (last == wordEnd) {
      wordEnd = words.next();
    }
    last =
        wordEnd - last > MAX_UNBROKEN + 1
            ? Math.min(wordEnd, characters.following(last + MAX_UNBROKEN - 1))
            : wordEnd;
    return last;
  }
}
