package minivm.suite.programs;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** The documents that Lucene indexes and searches. */
final class Corpus {
    final char[][] documents;

    Corpus(int size) {
        Random random = new Random(1);
        documents = new char[size][];
        for (int id = 0; id < size; id++) documents[id] = Words.pick(random, 20 + random.nextInt(100));
    }

    /** On the heap, so that no disk is measured. */
    Directory index() throws IOException {
        Directory directory = new ByteBuffersDirectory();
        IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer())
                .setMaxBufferedDocs(1000)
                .setMergeScheduler(new SerialMergeScheduler());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < documents.length; id++) {
                writer.addDocument(List.of(new StoredField("id", id),
                        new TextField("body", Words.spell(documents[id]), Field.Store.YES)));
            }
            writer.forceMerge(1);
        }
        return directory;
    }
}
