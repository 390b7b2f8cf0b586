package minivm.suite.programs;

import java.io.IOException;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.BytesRef;

/**
 * Lucene indexes documents and merges the segments, on one thread. Every word must have the frequency that we count.
 */
public final class Luindex implements Program {
    private final Corpus corpus;
    private final int[] frequencies = new int[Words.VOCABULARY];
    private Directory index;

    public Luindex(Settings settings) {
        corpus = new Corpus(settings.sized(1500, 10_000));
        for (char[] document : corpus.documents) {
            for (char word : document) frequencies[word]++;
        }
    }

    @Override
    public void run(Workers workers) throws IOException {
        index = corpus.index();
    }

    @Override
    public void check() throws IOException {
        try (DirectoryReader reader = DirectoryReader.open(index)) {
            Program.expectEqual("the number of documents", corpus.documents.length, reader.numDocs());
            TermsEnum terms = MultiTerms.getTerms(reader, "body").iterator();
            for (int word = 1; word < frequencies.length; word++) {
                long found = terms.seekExact(new BytesRef(Words.spell(word))) ? terms.totalTermFreq() : 0;
                Program.expectEqual("a word's frequency", (long) frequencies[word], found);
            }
        }
        index = null;
    }
}
