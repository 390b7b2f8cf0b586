import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;

/** Usage: java TrustStore.java STORE &lt;CERTIFICATES. Writes a cacerts file that trusts just those certificates. */
public class TrustStore {
    public static void main(String[] args) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(System.in))
            store.setCertificateEntry("root-" + store.size(), root);
        try (OutputStream out = Files.newOutputStream(Path.of(args[0]))) {
            store.store(out, "changeit".toCharArray());  // the password that every JDK's store has
        }
    }
}
