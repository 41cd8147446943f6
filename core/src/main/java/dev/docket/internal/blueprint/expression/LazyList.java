package dev.docket.internal.blueprint.expression;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A list whose elements are read when they are first needed. Iterating, indexing and {@link
 * #isEmpty} read no further than they must, while {@link #size} reads all.
 */
public abstract class LazyList<E> extends AbstractList<E> {

  private final List<E> read = new ArrayList<>();
  private boolean ended;

  /**
   * The next element, or null after the last. The caller needs {@code wanted} more, this included.
   */
  protected abstract @Nullable E readNext(long wanted);

  /** The size of any list, or {@code most} if that is less. */
  public static int sizeUpTo(List<?> list, long most) {
    return (int)
        Math.min(most, list instanceof LazyList<?> lazy ? lazy.readUpTo(most) : list.size());
  }

  /** A view of the elements that have been read, which reads no more. */
  public final List<E> readSoFar() {
    return Collections.unmodifiableList(read);
  }

  @Override
  public final E get(int index) {
    readUpTo(index + 1L);
    return read.get(index);
  }

  @Override
  public final int size() {
    return readUpTo(Long.MAX_VALUE);
  }

  @Override
  public final boolean isEmpty() {
    return readUpTo(1) == 0;
  }

  @Override
  public final Iterator<E> iterator() {
    return new Iterator<>() {
      private int index;

      @Override
      public boolean hasNext() {
        return readUpTo(index + 1L) > index;
      }

      @Override
      public E next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return read.get(index++);
      }
    };
  }

  private int readUpTo(long count) {
    while (!ended && read.size() < count) {
      E next = readNext(count - read.size());
      ended = next == null;
      if (next != null) {
        read.add(next);
      }
    }
    return read.size();
  }
}
