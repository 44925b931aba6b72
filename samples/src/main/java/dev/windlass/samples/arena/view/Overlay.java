package dev.windlass.samples.arena.view;

import dev.windlass.reliability.ConnectionStats;
import dev.windlass.reliability.Delivery;
import dev.windlass.samples.arena.game.Level;
import dev.windlass.samples.arena.game.Scene;
import dev.windlass.samples.arena.net.ArenaClient;
import dev.windlass.samples.cli.Text;
import java.awt.geom.Point2D;
import java.util.List;

/** The panel beside the field: what the network is doing, and the controls that change it. */
final class Overlay {
    static final int WIDTH = 290;
    static final List<Delivery> MODES = List.of(
            Delivery.UNRELIABLE, Delivery.IN_ORDER, Delivery.RELIABLE, Delivery.RELIABLE_IN_ORDER, Delivery.LATEST);

    private static final int LEFT = Level.WIDTH + 20;
    private static final int INNER = WIDTH - 40;
    private static final int RIGHT = LEFT + INNER;
    private static final int GRAPH_Y = 272;
    private static final int GRAPH_HEIGHT = 100;
    private static final int LOSS_Y = 358;
    private static final int DELAY_Y = 402;
    private static final int MODES_Y = 456;
    private static final int ROW = 26;

    private final ArenaClient client;
    private final Weather weather;
    private final long[] stalenessNanos = new long[INNER];
    private final boolean[] frozen = new boolean[INNER];
    private int frames;
    private long countedAtNanos = System.nanoTime();
    private long countedBytes;
    private double receiveRate;

    Overlay(ArenaClient client, Weather weather) {
        this.client = client;
        this.weather = weather;
    }

    /** Takes one frame's measurements. */
    void sample() {
        Scene scene = client.scene();
        if (scene.level() != null) {
            stalenessNanos[frames % INNER] = scene.stalenessNanos();
            frozen[frames++ % INNER] = scene.stalenessNanos() > scene.lagNanos();
        }
        long nowNanos = System.nanoTime();
        if (nowNanos - countedAtNanos >= 1_000_000_000) {
            long bytes = client.stats().map(ConnectionStats::bytesReceived).orElse(countedBytes);
            receiveRate = (bytes - countedBytes) * 1e9 / (nowNanos - countedAtNanos);
            countedBytes = bytes;
            countedAtNanos = nowNanos;
        }
    }

    /** Works the control in the row where the button went down, with the pointer now at {@code x}. */
    void onMouse(Point2D pressed, double x) {
        double share = (x - LEFT) / INNER;
        int row = Math.floorDiv((int) pressed.getY() - MODES_Y, ROW);
        if (Math.abs(pressed.getY() - LOSS_Y) < 14) {
            weather.set((int) Math.round(share * Weather.MOST_LOSS_PERCENT), weather.delayMillis());
        } else if (Math.abs(pressed.getY() - DELAY_Y) < 14) {
            weather.set(weather.lossPercent(), 5 * (int) Math.round(share * Weather.MOST_DELAY_MILLIS / 5));
        } else if (row >= 0 && row < MODES.size()) {
            client.setMode(MODES.get(row));
        }
    }

    void paint(Pen pen) {
        heading(pen, "CONNECTION", "", 28);
        client.stats().ifPresent(stats -> {
            figure(pen, "round trip", stats.rtt().toMillis() + " ms", LEFT, 58);
            figure(pen, "loss, outbound", Text.format("%.0f%%", 100 * stats.loss()), LEFT + 130, 58);
            figure(pen, "down", Text.format("%.1f kB/s", receiveRate / 1000), LEFT, 108);
            figure(pen, "up", Text.format("%.1f kB/s", stats.sendRate() / 1000.0), LEFT + 130, 108);
        });
        paintGraph(pen);

        heading(pen, "MAKE IT WORSE", "each way", 322);
        int loss = weather.lossPercent();
        int delay = weather.delayMillis();
        slider(pen, "Loss " + loss + "%", "O / P", loss / (double) Weather.MOST_LOSS_PERCENT, LOSS_Y);
        slider(pen, "Delay " + delay + " ms", "K / L", delay / (double) Weather.MOST_DELAY_MILLIS, DELAY_Y);

        heading(pen, "POSITIONS TRAVEL AS", "", MODES_Y - 10);
        for (int row = 0; row < MODES.size(); row++) {
            boolean chosen = MODES.get(row) == client.mode();
            int y = MODES_Y + row * ROW;
            pen.box(chosen ? Pen.ACCENT : Pen.RAISED, LEFT, y, INNER, ROW - 3, 7);
            pen.text(MODES.get(row).name(), Pen.BOLD, chosen ? Pen.NIGHT : Pen.TEXT, LEFT + 10, y + 16, Pen.LEFT);
            pen.text(String.valueOf(row + 1), Pen.SMALL, chosen ? Pen.NIGHT : Pen.DIM, RIGHT - 10, y + 16, Pen.RIGHT);
        }
        int y = MODES_Y + MODES.size() * ROW;
        for (String line : explain(client.mode()).lines().toList()) {
            y += 16;
            pen.text(line, Pen.SMALL, Pen.DIM, LEFT, y, Pen.LEFT);
        }
    }

    /** One bar a frame. A bar that passes the line is a frame in which some ship had no position to move towards. */
    private void paintGraph(Pen pen) {
        long lagNanos = client.scene().lagNanos();
        double scale = GRAPH_HEIGHT / (1.6 * Math.max(lagNanos, 100_000_000));
        int shown = Math.min(frames, INNER);
        int frozenFrames = 0;
        pen.block(Pen.RAISED, LEFT, GRAPH_Y - GRAPH_HEIGHT, INNER, GRAPH_HEIGHT);
        for (int age = 1; age <= shown; age++) {
            int frame = (frames - age) % INNER;
            int height = (int) Math.max(0, Math.min(GRAPH_HEIGHT, stalenessNanos[frame] * scale));
            frozenFrames += frozen[frame] ? 1 : 0;
            pen.block(frozen[frame] ? Pen.ALARM : Pen.ACCENT.darker(), RIGHT - age, GRAPH_Y - height, 1, height);
        }
        pen.block(Pen.TEXT, LEFT, GRAPH_Y - (int) (lagNanos * scale), INNER, 1);
        heading(pen, "AGE OF POSITIONS", "", GRAPH_Y - GRAPH_HEIGHT - 12);
        pen.text("drawn " + lagNanos / 1_000_000 + " ms back", Pen.SMALL, Pen.DIM, LEFT, GRAPH_Y + 16, Pen.LEFT);
        String share = Text.format("frozen %.0f%%", 100.0 * frozenFrames / Math.max(1, shown));
        pen.text(share, Pen.SMALL, frozenFrames > 0 ? Pen.ALARM : Pen.DIM, RIGHT, GRAPH_Y + 16, Pen.RIGHT);
    }

    private static String explain(Delivery mode) {
        return switch (mode) {
            case UNRELIABLE -> "A lost position stays lost.\nThe next one covers for it.";
            case IN_ORDER -> "A lost position stays lost,\nand a late one is discarded.";
            case RELIABLE -> "Stale positions are sent again too.\nWatch the bandwidth.";
            case RELIABLE_IN_ORDER -> "Fresh positions wait for stale ones.\nWatch the graph and the bandwidth.";
            case LATEST -> "A lost position is sent again only\nwhile it is that ship's newest.";
        };
    }

    private static void heading(Pen pen, String title, String note, int y) {
        pen.text(title, Pen.BOLD, Pen.DIM, LEFT, y, Pen.LEFT);
        pen.text(note, Pen.SMALL, Pen.DIM, RIGHT, y, Pen.RIGHT);
    }

    private static void figure(Pen pen, String label, String value, int x, int y) {
        pen.text(value, Pen.LARGE, Pen.TEXT, x, y, Pen.LEFT);
        pen.text(label, Pen.SMALL, Pen.DIM, x, y + 17, Pen.LEFT);
    }

    private static void slider(Pen pen, String label, String keys, double share, int y) {
        pen.text(label, Pen.PLAIN, Pen.TEXT, LEFT, y - 13, Pen.LEFT);
        pen.text(keys, Pen.SMALL, Pen.DIM, RIGHT, y - 13, Pen.RIGHT);
        pen.box(Pen.RAISED, LEFT, y - 3, INNER, 6, 6);
        pen.box(Pen.ACCENT, LEFT, y - 3, INNER * share, 6, 6);
        pen.disc(Pen.TEXT, LEFT + INNER * share, y, 7);
    }
}
