package dev.docket.internal.store.h2;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RootReference;

/**
 * Makes each chunk hold all maps as they were at one instant. H2 captures them one by one while
 * other threads write, so a chunk could hold half a commit, or a change without its undo record.
 * Here the storing thread holds H2's own lock on every map's root meanwhile. Readers do not wait.
 *
 * <p>Its state is guarded by H2's store lock.
 */
final class H2AtomicCapture {
  private static final long PAUSE_NANOS = 10_000;
  private static final Field MAPS = H2Internals.field(MVStore.class, "maps");
  private static final Method TRY_LOCK =
      H2Internals.method(RootReference.class, "tryLock", int.class);
  private static final Method UNLOCK = H2Internals.method(MVMap.class, "unlockRoot");

  private final MVStore store;
  private final MVMap<?, ?> meta;
  private final ArrayList<MVMap<?, ?>> locked = new ArrayList<>();

  /** H2 asks whether any chunk is dead as its first step in storing one, and at no other time. */
  private final class DeadChunks extends ConcurrentLinkedDeque<Object> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isEmpty() {
      begin();
      return super.isEmpty();
    }
  }

  /** Releases the roots after a capture that failed. */
  private final class StoreLock extends ReentrantLock {
    private static final long serialVersionUID = 1;

    StoreLock() {
      super(true);
    }

    @Override
    public void unlock() {
      try {
        if (getHoldCount() == 1) {
          end();
        }
      } finally {
        super.unlock();
      }
    }
  }

  /** No other thread may be using the store. */
  H2AtomicCapture(MVStore store) {
    this.store = store;
    meta = store.getMetaMap();
    var dead = new DeadChunks();
    if (H2Internals.replace(FileStore.class, "deadChunks", store.getFileStore(), dead)
        instanceof Iterable<?> earlier) {
      earlier.forEach(dead::add);
    }
    H2Internals.replace(MVStore.class, "storeLock", store, new StoreLock());
  }

  /** A writer may hold one root while it waits for another, so this takes all of them or none. */
  private void begin() {
    List<Object> maps = new ArrayList<>(((Map<?, ?>) H2Internals.read(MAPS, store)).values());
    maps.add(meta);
    locked.ensureCapacity(maps.size());
    while (!maps.stream().allMatch(map -> tryLock((MVMap<?, ?>) map))) {
      end();
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private boolean tryLock(MVMap<?, ?> map) {
    return H2Internals.call(TRY_LOCK, map.getRoot(), 1) != null && locked.add(map);
  }

  /** Called once the chunk's content is fixed. */
  void end() {
    for (int last = locked.size() - 1; last >= 0; last--) {
      H2Internals.call(UNLOCK, locked.get(last));
      locked.remove(last);
    }
  }
}
