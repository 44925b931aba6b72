package dev.windlass.samples.arena.net;

import dev.windlass.reliability.Connection;
import dev.windlass.reliability.Endpoint;
import dev.windlass.samples.arena.game.Input;
import dev.windlass.samples.arena.game.Pilot;
import dev.windlass.samples.arena.game.Scene;
import dev.windlass.samples.arena.game.World;
import dev.windlass.testkit.Link;
import dev.windlass.testkit.SimNetwork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A server and its players on a simulated network. */
final class Match {
    static final Duration FRAME = Duration.ofMillis(16);
    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final Pilot IDLE = (level, own, others, viewNanos) -> new Input(0, 0, 0, false, viewNanos);

    final SimNetwork net = SimNetwork.create(7);
    final World world = new World(1);
    final List<String> log = new ArrayList<>();
    final Endpoint server;

    final class Guest {
        final ArenaClient client = new ArenaClient();
        final Scene scene = client.scene();
        final Connection connection;
        final String name;
        Pilot pilot = IDLE;

        Guest(String name) {
            this.name = name;
            Endpoint endpoint = client.builder().transport(net.host(name)).open();
            endpoint.start();
            connection = endpoint.connect("server:7777", ArenaClient.joinAs(name));
            net.every(FRAME, () -> client.update(pilot));
        }

        void link(Link link) {
            net.host(name).uplink(link).downlink(link);
        }
    }

    Match() {
        ArenaServer game = new ArenaServer(world, log::add);
        server = game.builder().transport(net.host("server")).listen(7777);
        server.start();
        tick(game);
    }

    static Link link(double loss, int delayMillis) {
        return Link.perfect().withLoss(loss).withDelay(Duration.ofMillis(delayMillis));
    }

    /** Returns a player whose ship has spawned. */
    Guest join(String name) {
        Guest guest = new Guest(name);
        net.runUntil(() -> guest.scene.ownShip().isAlive(), PATIENCE);
        return guest;
    }

    void run(int millis) {
        net.runFor(Duration.ofMillis(millis));
    }

    private void tick(ArenaServer game) {
        net.after(game.update(server.nanoTime()), () -> tick(game));
    }
}
