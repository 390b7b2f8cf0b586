package minivm.suite.programs;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Predicate;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;

/**
 * Lucene answers queries, and fetches the best documents. Every hit must match its query by our own reading, and a
 * sample of the queries must have missed none.
 */
public final class Lusearch implements Program {
    private static final int TOP = 3, SAMPLE_EVERY = 101;

    private record Query(String text, Predicate<char[]> matches) {}

    private final Corpus corpus;
    private final IndexSearcher searcher;
    private final Analyzer analyzer = new StandardAnalyzer();
    private final Query[] queries;
    private final int[][] hits;

    public Lusearch(Settings settings) throws IOException {
        corpus = new Corpus(settings.sized(1000, 4000));
        searcher = new IndexSearcher(DirectoryReader.open(corpus.index()));
        searcher.setQueryCache(null); // Later iterations would find their answers there.
        Random random = new Random(2);
        queries = new Query[settings.sized(700, 3500)];
        Arrays.setAll(queries, i -> query(i % 10, Words.pick(random), Words.pick(random)));
        hits = new int[queries.length][];
    }

    private static Query query(int kind, char a, char b) {
        String first = Words.spell(a), second = Words.spell(b), prefix = Words.spell(a | 0x100);
        return switch (kind) {
            case 0 -> new Query(prefix + "*", words -> (" " + Words.spell(words)).contains(" " + prefix));
            case 1, 2 -> new Query('"' + first + ' ' + second + '"', words -> hasPhrase(words, a, b));
            case 3, 4 -> new Query("+" + first + " -" + second, words -> has(words, a) && !has(words, b));
            case 5, 6 -> new Query(first + " AND " + second, words -> has(words, a) && has(words, b));
            default -> new Query(first + " " + second, words -> has(words, a) || has(words, b));
        };
    }

    private static boolean has(char[] words, char wanted) {
        for (char word : words) {
            if (word == wanted) return true;
        }
        return false;
    }

    private static boolean hasPhrase(char[] words, char first, char second) {
        for (int i = 1; i < words.length; i++) {
            if (words[i - 1] == first && words[i] == second) return true;
        }
        return false;
    }

    @Override
    public void run(Workers workers) throws Exception {
        workers.serve(queries.length, (worker, i) -> {
            ScoreDoc[] best = searcher.search(new QueryParser("body", analyzer).parse(queries[i].text), TOP).scoreDocs;
            hits[i] = new int[best.length];
            for (int rank = 0; rank < best.length; rank++) {
                hits[i][rank] = searcher.doc(best[rank].doc).getField("id").numericValue().intValue();
            }
        });
    }

    @Override
    public void check() {
        for (int i = 0; i < queries.length; i++) {
            Query query = queries[i];
            for (int id : hits[i]) {
                Program.expect(query.matches.test(corpus.documents[id]), "every hit to match its query");
            }
            if (i % SAMPLE_EVERY != 0) continue;
            long matching = Arrays.stream(corpus.documents).filter(query.matches).limit(TOP).count();
            Program.expectEqual("the number of hits for " + query.text, (int) matching, hits[i].length);
        }
        Arrays.fill(hits, null);
    }
}
