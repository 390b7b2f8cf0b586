import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.concurrent.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/**
 * Builds a Lucene index on disk and searches it from two threads: a small live heap and a high allocation rate.
 * Usage: TextSearch [scale]. Queries grow in proportion to the scale.
 */
public class TextSearch {
    static final String[] SYLLABLES = "ka to mi ren sa lo vu ne gar bi do fen pu shi wa zor".split(" ");
    static final int DOCUMENTS = 8000, THREADS = 2;

    /** Short words are common and long ones rare, roughly as in natural text. */
    static String word(Random random) {
        StringBuilder word = new StringBuilder();
        for (int n = 1 + random.nextInt(1 << (1 + random.nextInt(16))); n > 0; n >>= 4) word.append(SYLLABLES[n & 15]);
        return word.toString();
    }

    static void index(Directory directory) throws Exception {
        Random random = new Random(1);
        IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer())
                .setMaxBufferedDocs(1000)
                .setMergePolicy(new LogDocMergePolicy()); // Keeps documents in order, so ties rank the same in every run.
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < DOCUMENTS; id++) {
                StringJoiner body = new StringJoiner(" ");
                for (int n = 20 + random.nextInt(100); n > 0; n--) body.add(word(random));
                writer.addDocument(List.of(new StoredField("id", id), new TextField("body", body.toString(), Field.Store.YES)));
            }
            writer.forceMerge(1);
        }
    }

    static String search(IndexSearcher searcher, int seed, int queries) throws Exception {
        Random random = new Random(seed);
        QueryParser parser = new QueryParser("body", new StandardAnalyzer());
        long hits = 0, checksum = 0;
        for (int i = 0; i < queries; i++) {
            String a = word(random), b = word(random);
            String query = switch (i % 20) {
                case 0 -> a + "~1";
                case 1, 2 -> a + b + "*";
                case 3, 4, 5 -> '"' + a + ' ' + b + "\"~2";
                case 6, 7, 8, 9 -> "+" + a + " -" + b;
                default -> a + " " + b;
            };
            for (ScoreDoc hit : searcher.search(parser.parse(query), 5).scoreDocs) {
                hits++;
                checksum = checksum * 31 + hit.doc + Math.round(hit.score * 100);
                if (i % 10 == 0) checksum += searcher.doc(hit.doc).get("body").hashCode();
            }
        }
        return hits + " hits, checksum " + Long.toHexString(checksum);
    }

    public static void main(String[] args) throws Exception {
        int scale = args.length > 0 ? Integer.parseInt(args[0]) : 1;
        Path temp = Files.createTempDirectory("lucene");
        try (Directory directory = FSDirectory.open(temp)) {
            index(directory);
            try (DirectoryReader reader = DirectoryReader.open(directory); ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
                System.out.println(reader.numDocs() + " documents, " + reader.getSumTotalTermFreq("body") + " words, "
                        + MultiTerms.getTerms(reader, "body").size() + " distinct");
                IndexSearcher searcher = new IndexSearcher(reader);
                searcher.setQueryCache(null);
                List<Future<String>> results = new ArrayList<>();
                for (int t = 0; t < THREADS; t++) {
                    int seed = t;
                    results.add(pool.submit(() -> search(searcher, seed, 1000 * scale)));
                }
                for (Future<String> result : results) System.out.println(result.get());
            }
        } finally {
            try (var paths = Files.walk(temp)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
            }
        }
    }
}
