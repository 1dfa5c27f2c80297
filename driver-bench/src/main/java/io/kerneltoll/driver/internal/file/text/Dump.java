package io.kerneltoll.driver.internal.file.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.kerneltoll.BadInputException;
import io.kerneltoll.internal.base.input.Place;
import io.kerneltoll.spi.Protocol;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Encoding;

/**
 * The plain output of {@code pg_dump}, of any size, a statement or a row at a time. It is not read
 * as other text files are, because it names its own encoding and its rows must stay as they are.
 */
public final class Dump implements AutoCloseable {
  private static final int HEAD_BYTES = 1 << 16;
  private static final int LONGEST_STATEMENT = 64 << 20;
  private static final String TITLE = "-- PostgreSQL database dump";
  private static final String END_OF_ROWS = "\\.";
  private static final Pattern SIGN =
      Pattern.compile(
          "(?m)^(?:-- PostgreSQL database (?:cluster )?dump|\\\\restrict "
              + "|SELECT pg_catalog\\.set_config\\('search_path'|COPY .* FROM stdin;)");
  private static final Pattern ENCODING = Pattern.compile("(?m)^SET client_encoding = '(\\w+)'");

  private final Path file;
  private final BufferedReader reader;
  private final Deque<Command> ready = new ArrayDeque<>();
  private long line;
  private boolean unfinished;

  /** A statement, or a line for psql that begins with a backslash. */
  public record Command(Place place, String text, List<Token> tokens) {}

  /** Opens one, which may be compressed with gzip. */
  public Dump(Path file) throws IOException {
    this.file = file;
    Charset charset = charset(head(file));
    this.reader = new BufferedReader(new InputStreamReader(open(file), charset.newDecoder()));
  }

  /**
   * Whether a file begins as a dump does.
   *
   * @throws BadInputException for an archive that only pg_restore reads
   */
  public static boolean isOne(Path file) {
    try {
      byte[] head = Files.isRegularFile(file) ? head(file) : new byte[0];
      String start = new String(head, isUtf16(head) ? UTF_16 : ISO_8859_1);
      if (start.startsWith("PGDMP")
          || start.startsWith("toc.dat")
          || Files.exists(file.resolve("toc.dat"))) {
        throw new BadInputException(
            file + " is an archive of pg_dump's. Make it plain SQL with pg_restore -f dump.sql.");
      }
      return SIGN.matcher(start).find();
    } catch (IOException unreadable) {
      // Whoever reads it next says why.
      return false;
    }
  }

  private static InputStream open(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file));
    try {
      in.mark(2);
      boolean packed = in.read() == 0x1f && in.read() == 0x8b;
      in.reset();
      return packed ? new GZIPInputStream(in, HEAD_BYTES) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private static byte[] head(Path file) throws IOException {
    try (InputStream in = open(file)) {
      return in.readNBytes(HEAD_BYTES);
    }
  }

  /** As PowerShell saves what is redirected to a file. */
  private static boolean isUtf16(byte[] head) {
    return head.length > 1 && (head[0] & head[1] & 0xfe) == 0xfe;
  }

  private static Charset charset(byte[] head) {
    Matcher named = ENCODING.matcher(new String(head, ISO_8859_1));
    if (isUtf16(head)) {
      return UTF_16;
    }
    return named.find() && !named.group(1).equals("SQL_ASCII")
        ? Charset.forName(Encoding.getDatabaseEncoding(named.group(1)).name())
        : UTF_8;
  }

  /** The next command, or null after the last. */
  public @Nullable Command next() {
    StringBuilder text = new StringBuilder();
    Place place = new Place(file.toString(), line);
    while (ready.isEmpty()) {
      String next = nextLine();
      if (next == null) {
        if (unfinished || !text.isEmpty()) {
          throw cutShort();
        }
        return null;
      }
      String bare = next.strip();
      if (text.isEmpty()) {
        place = new Place(file.toString(), line);
        if (bare.startsWith("\\")) {
          return new Command(place, bare, List.of());
        }
        if (bare.isEmpty() || bare.startsWith("--")) {
          unfinished = bare.startsWith(TITLE) ? !bare.endsWith("complete") : unfinished;
          continue;
        }
      }
      text.append(next).append('\n');
      if (text.length() > LONGEST_STATEMENT) {
        throw place.error("The statement has no end within the limit of 64 MiB.");
      }
      if (bare.contains(";") && takes(text.toString(), place)) {
        text.setLength(0);
      }
    }
    return ready.remove();
  }

  /** Makes commands of the text, unless it ends inside one. */
  private boolean takes(String text, Place place) {
    List<Token> tokens;
    try {
      tokens = Lexer.tokens(text, Protocol.SQL, place);
    } catch (BadInputException insideQuotes) {
      return false;
    }
    Deque<Command> found = new ArrayDeque<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (token.is("(", "case") || (token.is("atomic") && Token.at(tokens, i - 1).is("begin"))) {
        depth++;
      } else if (token.is(")", "end")) {
        depth = Math.max(0, depth - 1);
      } else if (token.is(";") && depth == 0) {
        if (i > start) {
          String statement = text.substring(tokens.get(start).start(), token.start());
          found.add(new Command(place, statement, tokens.subList(start, i)));
        }
        start = i + 1;
      }
    }
    if (start == tokens.size()) {
      ready.addAll(found);
    }
    return start == tokens.size();
  }

  /** After a {@code COPY}: its next row, or null after the last. */
  public @Nullable String nextRow() {
    String row = nextLine();
    if (row == null) {
      throw cutShort();
    }
    if (row.strip().equals(END_OF_ROWS) && !row.equals(END_OF_ROWS)) {
      throw new Place(file.toString(), line)
          .error(
              "Spaces were added to this line, so the rows above may have them too. Use the file as pg_dump wrote it.");
    }
    return row.equals(END_OF_ROWS) ? null : row;
  }

  private @Nullable String nextLine() {
    try {
      String next = reader.readLine();
      return line++ == 0 && next != null ? next.replace("\uFEFF", "") : next;
    } catch (CharacterCodingException e) {
      throw new BadInputException(
          file + " is not in the encoding that it names. Dump it again with -E UTF8 -f FILE.", e);
    } catch (IOException e) {
      throw new BadInputException("Cannot read " + file + ": " + e.getMessage() + ".", e);
    }
  }

  private BadInputException cutShort() {
    return new BadInputException(file + " ends before the dump does. Dump or copy it again.");
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
