package dev.windlass.samples.arena.game;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The game as one client sees it: its own ship predicted, and the others interpolated. Times are on the server's
 * clock. Every collection has a bound, whatever the server sends.
 */
public final class Scene {
    private static final int MOST_PLAYERS = 256;
    private static final int MOST_SHOTS = 128;
    private static final int MOST_LINES = 6;

    private final Map<Integer, Player> players = new TreeMap<>();
    private final Map<Integer, Track> tracks = new HashMap<>();
    private final Deque<Shot> shots = new ArrayDeque<>();
    private final Deque<Shot> ownShots = new ArrayDeque<>();
    private final Deque<String> chat = new ArrayDeque<>();
    private final Prediction own = new Prediction();
    private @Nullable Level level;
    private int ownId = Player.NOBODY;
    private long nowNanos;
    private long viewNanos;
    private long steppedNanos;

    public void onWelcome(int id) {
        ownId = id;
    }

    public void onLevel(Level level) {
        this.level = level;
    }

    public void onPlayer(Player player) {
        if (players.size() == MOST_PLAYERS) {
            throw new IllegalArgumentException("too many players");
        }
        players.put(player.id(), player);
        tracks.putIfAbsent(player.id(), new Track());
    }

    public void onPlayerLeft(int id) {
        players.remove(id);
        tracks.remove(id);
    }

    /** Takes a position. Channels do not wait for each other, so it may be of a player who is not, or no longer, here. */
    public void onPosition(int id, long atNanos, Ship ship, int inputsDone) {
        Track track = tracks.get(id);
        if (track != null) {
            track.add(atNanos, ship);
            if (id == ownId && level != null && track.newestNanos() == atNanos) {
                own.correct(level, ship, inputsDone);
            }
        }
    }

    /** Takes a shot. One that comes after its time is shown from now. */
    public void onShot(Shot shot) {
        keep(shots, shot.at(shot.shooter() == ownId ? viewNanos : Math.max(shot.atNanos(), viewNanos)), MOST_SHOTS);
    }

    public void onChat(String line) {
        keep(chat, line, MOST_LINES);
    }

    /** Sets the present, and the earlier moment at which the other ships are shown. */
    public void setTime(long nowNanos, long viewNanos) {
        this.nowNanos = nowNanos;
        this.viewNanos = viewNanos;
    }

    /** Lets the pilot steer for one tick. Returns the input that the server must get, or null if there is none. */
    public @Nullable Input step(Pilot pilot, long tickNanos) {
        if (level == null) {
            return null;
        }
        steppedNanos = tickNanos;
        Map<Integer, Ship> others = others();
        Input input = pilot.steer(level, own.ship(), others, viewNanos);
        if (!own.step(level, input)) {
            return null;
        }
        if (own.ship().hasJustFired()) {
            keep(ownShots, Shot.trace(viewNanos, ownId, own.ship(), level, others), 2);
        }
        return input;
    }

    /** Returns the level, or null until it has been downloaded. */
    public @Nullable Level level() {
        return level;
    }

    public int ownId() {
        return ownId;
    }

    public Ship ownShip() {
        return own.during(Math.min(1, (nowNanos - steppedNanos) / (float) Ticker.TICK_NANOS));
    }

    /** Returns the other ships, by id, as they were at {@link #viewNanos}. */
    public Map<Integer, Ship> others() {
        Map<Integer, Ship> ships = new TreeMap<>();
        tracks.forEach((id, track) -> {
            if (id != ownId && !track.isEmpty()) {
                ships.put(id, track.at(viewNanos));
            }
        });
        return ships;
    }

    /** Returns the players, the best first. */
    public List<Player> ranking() {
        return players.values().stream()
                .sorted(Comparator.comparingInt(Player::kills).reversed().thenComparingInt(Player::deaths))
                .toList();
    }

    public String nameOf(int id) {
        Player player = players.get(id);
        return player == null ? "" : player.name();
    }

    /** Returns the recent shots as the server judged them, each with the {@link #viewNanos} at which to show it. */
    public Collection<Shot> shots() {
        return Collections.unmodifiableCollection(shots);
    }

    /** Returns the player's last shots as predicted, so that the gun answers at once. */
    public Collection<Shot> ownShots() {
        return Collections.unmodifiableCollection(ownShots);
    }

    public List<String> chat() {
        return List.copyOf(chat);
    }

    public long viewNanos() {
        return viewNanos;
    }

    /** Returns how far in the past the other ships are shown. */
    public long lagNanos() {
        return nowNanos - viewNanos;
    }

    /** Returns the age of the stalest ship's newest position. Past {@link #lagNanos}, that ship stands frozen. */
    public long stalenessNanos() {
        return tracks.values().stream()
                .filter(track -> !track.isEmpty())
                .mapToLong(track -> nowNanos - track.newestNanos())
                .max()
                .orElse(0);
    }

    private static <T> void keep(Deque<T> recent, T item, int most) {
        recent.add(item);
        if (recent.size() > most) {
            recent.remove();
        }
    }
}
