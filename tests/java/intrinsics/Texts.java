import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** The shortcuts for strings, arrays, Base64 and checksums give what the library's own code gives. */
public class Texts {
    /** Three letters, so that near matches are common. The last two alphabets need the upper bit, and UTF-16. */
    static final char[] FIRST_LETTERS = {'a', '\u00fd', '\u00fe'};

    static char[] letters(Trial trial, int length, char first) {
        byte[] bytes = trial.bytes(length);
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) letters[i] = (char) (first + (bytes[i] & 0xff) % 3);
        return letters;
    }

    static String changed(Trial trial, char[] letters, char replacement) {
        char[] copy = letters.clone();
        if (copy.length > 0) copy[trial.place(copy.length - 1)] = replacement;
        return new String(copy);
    }

    static void compare(Trial trial, int length) {
        for (char first : FIRST_LETTERS) {
            char[] letters = letters(trial, length, first);
            String text = new String(letters);
            for (String other : List.of(new String(letters), text.substring(0, trial.place(length)), text + '\uff00',
                    changed(trial, letters, '\u00e0'), changed(trial, letters, '\u8001'))) {
                trial.note(text.equals(other));
                trial.note(text.compareTo(other));
                trial.note(other.compareTo(text));
                trial.note(other.hashCode());
            }
        }
    }

    static void search(Trial trial, int length) {
        for (char first : FIRST_LETTERS) {
            char[] letters = letters(trial, length, first);
            String text = changed(trial, letters, '!');
            int start = trial.place(length);
            for (int character : new int[] {'!', first + 2, '!' + 256, -1}) {
                trial.note(text.indexOf(character));
                trial.note(text.indexOf(character, start));
            }
            for (String word : List.of("", "!", first + "!", text, text.substring(start), text.substring(start, Math.min(length, start + 5)),
                    text.substring(Math.max(0, length - 12)), new String(letters(trial, 6, first)))) {
                trial.note(text.indexOf(word));
                trial.note(text.indexOf(word, trial.place(length)));
                trial.note(text.indexOf(word, 0, trial.place(length)));
            }
        }
    }

    static void recode(Trial trial, int length) {
        char[] letters = letters(trial, length, 'a');
        for (char odd : new char[] {'z', '\u0080', '\u00ff', '\u0100', '\u8041'}) {
            String text = changed(trial, letters, odd);
            int start = trial.place(length);
            trial.note(new StringBuilder("\u0416").append(text, start, length).append(text).substring(1));
            for (Charset charset : List.of(ISO_8859_1, US_ASCII, UTF_8)) {
                ByteBuffer encoded = charset.encode(CharBuffer.wrap(text.toCharArray(), start, length - start));
                trial.note(charset.decode(encoded).toString());
                trial.note(new String(text.getBytes(charset), charset));
            }
            if (length == Trial.LONG) break;
        }
    }

    static void arrays(Trial trial, int length) {
        byte[] bytes = trial.bytes(length), otherBytes = bytes.clone();
        short[] shorts = new short[length];
        int[] ints = new int[length];
        for (int i = 0; i < length; i++) shorts[i] = (short) (ints[i] = bytes[i] * 0x1234567);
        int[] otherInts = ints.clone();
        trial.note(Arrays.hashCode(bytes) + 3L * Arrays.hashCode(shorts) + 5L * Arrays.hashCode(ints));
        ByteBuffer direct = ByteBuffer.allocateDirect(length).put(0, bytes);
        for (int round = 0; round < 3 && length > 0; round++) {
            int start = trial.place(length);
            trial.note(Arrays.mismatch(bytes, otherBytes));
            trial.note(Arrays.mismatch(ints, start, length, otherInts, start, length));
            trial.note(direct.mismatch(ByteBuffer.wrap(otherBytes)));
            otherBytes[trial.place(length - 1)]++;
            otherInts[trial.place(length - 1)] += 1 << 24;
        }
    }

    static void base64(Trial trial, int length) {
        byte[] bytes = trial.bytes(length);
        List<Base64.Encoder> encoders = List.of(Base64.getEncoder(), Base64.getUrlEncoder().withoutPadding(), Base64.getMimeEncoder());
        List<Base64.Decoder> decoders = List.of(Base64.getDecoder(), Base64.getUrlDecoder(), Base64.getMimeDecoder());
        for (int kind = 0; kind < 3; kind++) {
            byte[] letters = encoders.get(kind).encode(bytes);
            trial.note(letters);
            trial.note(decoders.get(kind).decode(letters));
            for (int round = 0; round < 4 && length > 0; round++) {
                byte[] damaged = letters.clone();
                damaged[trial.place(letters.length - 1)] = (byte) trial.random.nextInt();
                try {
                    trial.note(decoders.get(kind).decode(damaged));
                } catch (IllegalArgumentException refused) {
                    trial.note(refused.getMessage());
                }
            }
        }
    }

    static void checksums(Trial trial, int length) {
        byte[] bytes = trial.bytes(length + 3), ones = new byte[length];
        Arrays.fill(ones, (byte) -1);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(bytes, 3, length);
            sum.update(length);
            trial.note(sum.getValue());
            sum.update(ones);
            sum.update(ByteBuffer.allocateDirect(length + 3).put(0, bytes).position(trial.place(3)));
            trial.note(sum.getValue());
        }
    }

    public static void main(String[] args) throws Exception {
        Trial.run("compare", Texts::compare);
        Trial.run("search", Texts::search);
        Trial.run("recode", Texts::recode);
        Trial.run("arrays", Texts::arrays);
        Trial.run("base64", Texts::base64);
        Trial.run("checksums", Texts::checksums);
    }
}
