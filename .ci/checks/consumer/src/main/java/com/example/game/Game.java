package com.example.game;

import dev.windlass.reliability.Delivery;
import dev.windlass.reliability.Endpoint;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Has a large message echoed, over whichever transport is present. */
public final class Game {
    private Game() {}

    public static void main(String[] args) throws Exception {
        InetSocketAddress loopback = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        byte[] level = new byte[100_000];
        new Random(1).nextBytes(level);
        CompletableFuture<byte[]> echo = new CompletableFuture<>();
        try (Endpoint server = Endpoint.builder()
                        .listener((connection, message) -> connection.send(message.delivery(), message.payload()))
                        .listen(loopback);
                Endpoint client = Endpoint.builder()
                        .listener((connection, message) -> echo.complete(message.toByteArray()))
                        .open(loopback)) {
            server.start();
            client.start();
            client.connect(server.localAddress()).send(Delivery.RELIABLE_IN_ORDER, level);
            if (!Arrays.equals(level, echo.get(30, TimeUnit.SECONDS))) {
                throw new AssertionError("the echo differs from what was sent");
            }
            System.out.println("echoed over " + client.transportName());
        }
    }
}
