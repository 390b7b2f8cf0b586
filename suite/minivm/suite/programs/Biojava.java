package minivm.suite.programs;

import java.io.BufferedReader;
import java.io.StringReader;
import java.util.Arrays;
import java.util.Random;
import minivm.suite.Program;
import minivm.suite.Settings;
import minivm.suite.Workers;
import org.biojava.bio.BioException;
import org.biojava.bio.alignment.SmithWaterman;
import org.biojava.bio.alignment.SubstitutionMatrix;
import org.biojava.bio.seq.DNATools;
import org.biojava.bio.symbol.AlphabetIndex;
import org.biojava.bio.symbol.AlphabetManager;
import org.biojava.bio.symbol.SuffixTree;
import org.biojava.bio.symbol.SymbolList;
import org.biojavax.bio.seq.RichSequence;
import org.biojavax.bio.seq.RichSequenceIterator;

/**
 * BioJava keeps a genome's words in a suffix tree. It parses reads from FASTA, on one thread, finds each one's strand
 * by the tree, and aligns it with its stretch of the genome. The alignment must find just the mutation that we made.
 */
public final class Biojava implements Program {
    private static final int WORD = 32, READ = 100, FLANK = 10;
    private static final short MATCH = 2, MISMATCH = -3, GAP = 8;
    private static final AlphabetIndex BASES = AlphabetManager.getAlphabetIndex(DNATools.getDNA());

    private final SymbolList genome;
    private final SuffixTree words = new SuffixTree(DNATools.getDNA());
    private final SubstitutionMatrix scores = new SubstitutionMatrix(DNATools.getDNA(), MATCH, MISMATCH);
    private final String fasta;
    private final int[] alignmentScores;

    public Biojava(Settings settings) throws BioException {
        Random random = new Random(1);
        StringBuilder bases = new StringBuilder();
        random.ints(settings.sized(8000, 170_000), 0, 4).forEach(base -> bases.append("acgt".charAt(base)));
        genome = DNATools.createDNA(bases.toString());
        words.addSymbols(genome, WORD);

        alignmentScores = new int[settings.sized(100, 700)];
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < alignmentScores.length; i++) {
            int start = FLANK + random.nextInt(bases.length() - READ - 2 * FLANK);
            int mutation = WORD + random.nextInt(READ / 2);
            StringBuilder read = new StringBuilder(bases.substring(start, start + READ));
            read.setCharAt(mutation, complement(read.charAt(mutation)));
            if (random.nextBoolean()) {
                read.reverse();
                for (int at = 0; at < READ; at++) read.setCharAt(at, complement(read.charAt(at)));
            }
            text.append(">" + start + " read " + i + "\n" + read + "\n");
        }
        fasta = text.toString();
    }

    private static char complement(char base) {
        return "tgca".charAt("acgt".indexOf(base));
    }

    @Override
    public void run(Workers workers) throws BioException {
        // The aligner takes costs.
        SmithWaterman aligner =
                new SmithWaterman((short) -MATCH, (short) -MISMATCH, GAP, GAP, (short) (GAP / 2), scores);
        RichSequenceIterator reads =
                RichSequence.IOTools.readFastaDNA(new BufferedReader(new StringReader(fasta)), null);
        for (int i = 0; reads.hasNext(); i++) {
            RichSequence read = reads.nextRichSequence();
            int start = Integer.parseInt(read.getName());
            SymbolList forward = startsWithKnownWord(read) ? read : DNATools.reverseComplement(read);
            alignmentScores[i] = aligner.pairwiseAlignment(DNATools.createDNASequence(forward.seqString(), "read"),
                    DNATools.createDNASequence(genome.subStr(start + 1 - FLANK, start + READ + FLANK), "genome"))
                    .getScore();
        }
    }

    private boolean startsWithKnownWord(SymbolList read) throws BioException {
        SuffixTree.SuffixNode node = words.getRoot();
        for (int at = 1; at <= WORD; at++) {
            int base = BASES.indexForSymbol(read.symbolAt(at));
            if (!node.hasChild(base)) return false;
            node = words.getChild(node, base);
        }
        return true;
    }

    @Override
    public void check() {
        for (int score : alignmentScores) {
            Program.expectEqual("an alignment's score", (READ - 1) * MATCH + MISMATCH, score);
        }
        Arrays.fill(alignmentScores, 0);
    }
}
