import java.security.MessageDigest;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The shortcuts for digests and ciphers give what the library's own code gives. */
public class Ciphers {
    static void digest(Trial trial, int length, MessageDigest digest) {
        byte[] bytes = trial.bytes(length);
        int split = trial.place(length);
        digest.update(bytes, 0, split);
        digest.update(bytes, split, length - split);
        trial.note(digest.digest());
    }

    static AlgorithmParameterSpec parameters(Trial trial, Cipher cipher) {
        String name = cipher.getAlgorithm();
        if (name.contains("ECB")) return null;
        if (name.contains("GCM")) return new GCMParameterSpec(128, trial.bytes(trial.place(1) == 0 ? 12 : 40));
        if (name.equals("ChaCha20")) return new ChaCha20ParameterSpec(trial.bytes(12), trial.place(1) == 0 ? 1 : -5);
        byte[] start = trial.bytes(name.contains("Poly") ? 12 : cipher.getBlockSize());
        // A counter that soon carries through some of its bytes, or all.
        if (name.contains("CTR")) Arrays.fill(start, trial.place(3) * 4 % start.length, start.length - 1, (byte) -1);
        return new IvParameterSpec(start);
    }

    /** Encrypts in two parts into another array, and decrypts in place. */
    static void crypt(Trial trial, int length, Cipher cipher) throws Exception {
        String name = cipher.getAlgorithm(), family = name.split("[/-]")[0];
        var key = new SecretKeySpec(trial.bytes(family.equals("AES") ? 16 + 8 * trial.place(2) : family.equals("DES") ? 8 : 32), family);
        AlgorithmParameterSpec parameters = parameters(trial, cipher);
        byte[] plain = trial.bytes(length), extra = trial.bytes(trial.place(100)), secret = new byte[length + 40];
        boolean authenticates = name.contains("GCM") || name.contains("Poly");

        cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
        if (authenticates) cipher.updateAAD(extra);
        int split = trial.place(Math.min(length, 40));
        int size = cipher.update(plain, 0, split, secret, 1);
        size += cipher.doFinal(plain, split, length - split, secret, 1 + size);
        trial.note(secret);

        cipher.init(Cipher.DECRYPT_MODE, key, parameters);
        if (authenticates) cipher.updateAAD(extra);
        size = cipher.doFinal(secret, 1, size, secret, 1);
        if (!Arrays.equals(plain, Arrays.copyOfRange(secret, 1, 1 + size))) throw new AssertionError(name + " of " + length + " bytes");
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            Trial.run(name, IntStream.range(0, 30).map(n -> n * 11).toArray(), (trial, length) -> digest(trial, length, digest));
        }
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/CFB/NoPadding",
                "AES/GCM/NoPadding", "ChaCha20", "ChaCha20-Poly1305")) {
            Cipher cipher = Cipher.getInstance(name);
            Trial.run(name, (trial, length) -> crypt(trial, length, cipher));
        }
        for (String name : List.of("DES/CBC/PKCS5Padding", "DES/CTR/NoPadding")) {
            Cipher cipher = Cipher.getInstance(name);
            Trial.run(name, new int[] {0, 7, 8, 100}, (trial, length) -> crypt(trial, length, cipher));
        }
    }
}
