package minivm.suite.programs;

import java.util.Random;
import java.util.StringJoiner;

/** Seeded text in a made-up language. A word is a number; short words are common and long ones rare, as in English. */
final class Words {
    static final int VOCABULARY = 1 << 16;
    private static final String SYLLABLES = "katomiresalovunegabidofepusiwazo";

    private Words() {}

    static char pick(Random random) {
        return (char) (1 + random.nextInt((2 << random.nextInt(16)) - 1));
    }

    static char[] pick(Random random, int count) {
        char[] words = new char[count];
        for (int i = 0; i < count; i++) words[i] = pick(random);
        return words;
    }

    static String spell(int word) {
        StringBuilder letters = new StringBuilder(8);
        for (; word > 0; word >>= 4) letters.append(SYLLABLES, 2 * (word & 15), 2 * (word & 15) + 2);
        return letters.toString();
    }

    static String spell(char[] words) {
        StringJoiner text = new StringJoiner(" ");
        for (char word : words) text.add(spell(word));
        return text.toString();
    }

    static String sentence(Random random, int words) {
        return spell(pick(random, words));
    }
}
