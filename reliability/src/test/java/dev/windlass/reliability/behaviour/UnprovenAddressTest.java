package dev.windlass.reliability.behaviour;

import static dev.windlass.reliability.Delivery.UNRELIABLE;
import static dev.windlass.reliability.behaviour.Checks.assertBetween;
import static dev.windlass.reliability.behaviour.Payloads.numbered;
import static dev.windlass.reliability.behaviour.Payloads.utf8;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimNetwork;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a server spends on addresses that have proved nothing. They all exist on the simulator only. */
class UnprovenAddressTest {
    @AutoClose
    final SimWorld world = new SimWorld();

    @Test
    void anAddressNeverGetsMoreBytesThanItSent() {
        Node client = world.client();
        List<Datagram> session = client.tap.watch();
        World.Pair pair = world.connect(client, world.server(builder -> builder.discoverable(() -> "x".repeat(1000))));
        client.endpoint.discover(pair.server().address(), ofMillis(100));
        world.assertWorks(pair);
        pair.out().close();
        world.run(20_000);

        // Every kind of datagram, whole and cut short, each from an address of its own.
        List<Datagram> answers = pair.server().tap.watch();
        Map<SocketAddress, Integer> credit = new HashMap<>();
        for (Datagram datagram : List.copyOf(session)) {
            for (int size = 0; size <= datagram.size(); size++) {
                SocketAddress from = stranger(credit.size());
                credit.put(from, size);
                pair.server().tap.inject(Arrays.copyOf(datagram.bytes(), size), from);
            }
        }
        world.run(60_000);

        assertTrue(count(answers, Datagram.REPLY) > 0 && count(answers, Datagram.RESET) > 0);
        for (Datagram answer : answers) {
            assertTrue(
                    credit.merge(answer.peer(), -answer.size(), Integer::sum) >= 0,
                    "type " + answer.header().type());
        }
    }

    @Test
    void onlyTheClientRetransmitsAndEachHelloGetsTheSameReply() {
        Node server = world.server();
        Node client = world.client();
        server.tap.lose = datagram -> true;
        List<Datagram> hellos = client.tap.watch();
        List<Datagram> replies = server.tap.watch();
        client.dial(server);
        world.run(60_000);

        assertTrue(hellos.size() > 3);
        assertEquals(hellos.size(), replies.size());
        replies.forEach(reply -> assertArrayEquals(replies.get(0).bytes(), reply.bytes()));
        assertEquals(List.of(), server.joins);
    }

    @Test
    void aFloodOfHellosMeetsCookiesTakesNoSlotAndKeepsNobodyOut() {
        Node server = world.server(builder -> builder.maxConnections(2));
        World.Pair playing = world.connect(world.client(), server);
        byte[] hello = hello(server);
        List<Datagram> answers = server.tap.watch();
        AtomicInteger flooded = new AtomicInteger();
        world.net.every(ofMillis(1), () -> {
            for (int i = 0; i < 20; i++) {
                server.tap.inject(hello, stranger(flooded.getAndIncrement()));
            }
        });
        world.run(500);

        assertBetween(1, 64, count(answers, Datagram.REPLY), "key agreements for 10,000 hellos");
        assertBetween(9900, 10_000, count(answers, Datagram.COOKIE), "cookies");
        assertTrue(answers.stream().allMatch(answer -> answer.size() <= hello.length));
        assertEquals(1, server.joins.size());
        assertEquals(0, server.stats().pendingJoins());

        playing.out().send(UNRELIABLE, utf8("tick"));
        assertEquals(SimWorld.DELAY_MILLIS, world.time(() -> world.untilHeard(server, 1)));
        Node newcomer = world.client();
        assertBetween(
                0, 8 * SimWorld.DELAY_MILLIS, world.time(() -> world.connect(newcomer, server)), "the time to join");
    }

    @Test
    void aCookieIsGoodOnlyAtTheAddressItWasSentTo() {
        Node server = world.server();
        byte[] hello = hello(server);
        for (int i = 0; i < 100; i++) {
            server.tap.inject(hello, stranger(i));
        }
        Node client = world.client();
        List<Datagram> hellos = client.tap.watch();
        world.connect(client, server);
        byte[] withCookie = hellos.get(1).bytes();
        assertFalse(Arrays.equals(hellos.get(0).bytes(), withCookie), "the client was sent no cookie");

        List<Datagram> answers = server.tap.watch();
        server.tap.inject(withCookie, stranger(100));
        world.run(10);
        assertEquals(List.of(1L, 0L), List.of(count(answers, Datagram.COOKIE), count(answers, Datagram.REPLY)));
    }

    @Test
    void hellosThatAnswerTheirCookiesShareABudgetPerPollAndPlayersKeepTheirTick() {
        world.link(Link.perfect());
        Node server = world.idleServer();
        SimNetwork.Task polling = world.net.every(ofMillis(16), server.endpoint::poll);
        World.Pair playing = world.connect(world.client(), server);
        polling.cancel();
        Node crowd = world.client();
        for (int i = 0; i < 200; i++) {
            crowd.dial(server);
        }
        Set<Integer> replied = new HashSet<>();
        for (int tick = 1; crowd.connected.size() < 200; tick++) {
            playing.out().send(UNRELIABLE, numbered(tick, 8));
            world.run(16);
            List<Datagram> answers = server.tap.watch();
            server.endpoint.poll();
            long agreements = answers.stream()
                    .filter(answer -> answer.is(Datagram.REPLY))
                    .filter(answer -> replied.add(answer.header().connectionId()))
                    .count();
            assertBetween(0, 32, agreements, "key agreements in one poll");
            assertEquals(tick, server.messages.size());
            assertEquals(Map.of(), crowd.ended);
        }
    }

    private byte[] hello(Node server) {
        Node client = world.client();
        List<Datagram> sent = client.tap.watch();
        client.tap.lose = datagram -> true;
        client.dial(server);
        world.until(() -> !sent.isEmpty());
        return sent.get(0).bytes();
    }

    private static long count(List<Datagram> datagrams, int type) {
        return datagrams.stream().filter(datagram -> datagram.is(type)).count();
    }

    private static SocketAddress stranger(int number) {
        return new InetSocketAddress("192.0.2." + number % 250, 1024 + number / 250);
    }
}
