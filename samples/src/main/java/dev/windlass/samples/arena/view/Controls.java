package dev.windlass.samples.arena.view;

import dev.windlass.samples.arena.game.Input;
import dev.windlass.samples.arena.game.Level;
import dev.windlass.samples.arena.game.Pilot;
import dev.windlass.samples.arena.game.Ship;
import dev.windlass.samples.arena.net.ArenaClient;
import dev.windlass.samples.arena.net.Protocol;
import java.awt.event.KeyAdapter;
import java.awt.event.KeyEvent;
import java.awt.geom.Point2D;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns keys and the mouse into inputs, chat lines and changes of setting. */
final class Controls extends KeyAdapter implements Pilot {
    private final Set<Integer> held = new HashSet<>();
    private final ArenaClient client;
    private final Weather weather;
    private Point2D pointer = new Point2D.Double(Level.WIDTH / 2.0, Level.HEIGHT / 2.0);
    private boolean trigger;

    /** Keeps a click that began and ended between two ticks. */
    private boolean tapped;

    private @Nullable String draft;

    Controls(ArenaClient client, Weather weather) {
        this.client = client;
        this.weather = weather;
    }

    @Override
    public Input steer(Level level, Ship own, Map<Integer, Ship> others, long viewNanos) {
        boolean fire = trigger || tapped;
        tapped = false;
        return new Input(
                held(KeyEvent.VK_D, KeyEvent.VK_RIGHT) - held(KeyEvent.VK_A, KeyEvent.VK_LEFT),
                held(KeyEvent.VK_S, KeyEvent.VK_DOWN) - held(KeyEvent.VK_W, KeyEvent.VK_UP),
                (float) Math.atan2(pointer.getY() - own.y(), pointer.getX() - own.x()),
                fire,
                viewNanos);
    }

    @Override
    public void keyPressed(KeyEvent event) {
        int key = event.getKeyCode();
        if (draft != null) {
            edit(draft, key);
            return;
        }
        held.add(key);
        switch (key) {
            case KeyEvent.VK_ENTER -> {
                releaseAll();
                draft = "";
            }
            case KeyEvent.VK_SPACE -> setTrigger(true);
            case KeyEvent.VK_O -> weather.set(weather.lossPercent() - 5, weather.delayMillis());
            case KeyEvent.VK_P -> weather.set(weather.lossPercent() + 5, weather.delayMillis());
            case KeyEvent.VK_K -> weather.set(weather.lossPercent(), weather.delayMillis() - 25);
            case KeyEvent.VK_L -> weather.set(weather.lossPercent(), weather.delayMillis() + 25);
            default -> {
                if (key >= KeyEvent.VK_1 && key < KeyEvent.VK_1 + Overlay.MODES.size()) {
                    client.setMode(Overlay.MODES.get(key - KeyEvent.VK_1));
                }
            }
        }
    }

    @Override
    public void keyReleased(KeyEvent event) {
        held.remove(event.getKeyCode());
        if (event.getKeyCode() == KeyEvent.VK_SPACE) {
            setTrigger(false);
        }
    }

    @Override
    public void keyTyped(KeyEvent event) {
        if (draft != null && draft.length() < Protocol.MOST_CHAT_CHARS && !Character.isISOControl(event.getKeyChar())) {
            draft += event.getKeyChar();
        }
    }

    void pointAt(Point2D point) {
        pointer = point;
    }

    void setTrigger(boolean pulled) {
        trigger = pulled;
        tapped |= pulled;
    }

    void releaseAll() {
        held.clear();
        trigger = false;
    }

    /** Returns the chat line being typed, or null. */
    @Nullable
    String draft() {
        return draft;
    }

    private void edit(String line, int key) {
        if (key == KeyEvent.VK_ENTER && !line.isBlank()) {
            client.say(line);
        }
        if (key == KeyEvent.VK_ENTER || key == KeyEvent.VK_ESCAPE) {
            draft = null;
        } else if (key == KeyEvent.VK_BACK_SPACE && !line.isEmpty()) {
            draft = line.substring(0, line.offsetByCodePoints(line.length(), -1));
        }
    }

    private int held(int key, int otherKey) {
        return held.contains(key) || held.contains(otherKey) ? 1 : 0;
    }
}
