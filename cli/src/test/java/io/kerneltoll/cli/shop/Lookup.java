package io.kerneltoll.cli.shop;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;

/** A user's DAO. Tests compile other builds of this source. */
public final class Lookup {
  private static final long EXTRA_NANOS = 0;

  /**
   * The extra time is spent for this many calls at once. Spent before each query, it would change
   * how the driver's threads wake each other, and save as much CPU time as it adds.
   */
  private static final int LUMP = 128;

  private final CqlSession session;
  private final PreparedStatement select;
  private long calls;

  Lookup(CqlSession session, String table) {
    this.session = session;
    select = session.prepare("SELECT id FROM " + table + " WHERE shelf = ?");
  }

  int count() {
    if (EXTRA_NANOS > 0 && ++calls % LUMP == 0) {
      for (long start = System.nanoTime(); System.nanoTime() - start < EXTRA_NANOS * LUMP; ) {
        Thread.onSpinWait();
      }
    }
    return query();
  }

  private int query() {
    return session.execute(select.bind(0)).all().size();
  }
}
