package dev.windlass.benchmarks.library;

import io.netty.handler.codec.quic.QuicSslContext;
import io.netty.handler.codec.quic.QuicSslContextBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/** A self-signed certificate, made once in a run, that the server shows and the client trusts. */
final class QuicIdentity {
    private static final String NAME = "benchmark";

    private QuicIdentity() {}

    static synchronized QuicSslContext context(SideOptions options) throws IOException, GeneralSecurityException {
        Path file = options.scratch().resolve("quic.p12");
        if (!Files.exists(file)) {
            generate(file);
        }
        KeyStore store = KeyStore.getInstance(file.toFile(), NAME.toCharArray());
        X509Certificate certificate = (X509Certificate) store.getCertificate(NAME);
        QuicSslContextBuilder builder = options.server()
                ? QuicSslContextBuilder.forServer(
                        (PrivateKey) store.getKey(NAME, NAME.toCharArray()), null, certificate)
                : QuicSslContextBuilder.forClient().trustManager(certificate).endpointIdentificationAlgorithm(null);
        return builder.applicationProtocols(NAME).build();
    }

    private static void generate(Path file) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-groupname", "secp256r1", "-dname", "CN=localhost"));
        command.addAll(List.of("-alias", NAME, "-storepass", NAME, "-keystore", file.toString()));
        if (new ProcessBuilder(command).inheritIO().start().onExit().join().exitValue() != 0) {
            throw new IOException("keytool could not make a certificate");
        }
    }
}
