package dev.windlass.samples.arena.view;

import dev.windlass.samples.arena.game.Level;
import dev.windlass.samples.arena.net.ArenaClient;
import java.awt.Cursor;
import java.awt.Dimension;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.Toolkit;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.awt.geom.Point2D;
import javax.swing.JFrame;
import javax.swing.JPanel;
import javax.swing.Timer;

/** The window and its frame loop. Use it on Swing's thread. */
public final class ArenaWindow {
    private static final int FULL_WIDTH = Level.WIDTH + Overlay.WIDTH;

    private final JFrame frame = new JFrame("Windlass arena");
    private final Surface surface = new Surface();
    private final Field field = new Field();
    private final Timer timer = new Timer(16, event -> onFrame());
    private final ArenaClient client;
    private final Controls controls;
    private final Overlay overlay;

    private ArenaWindow(ArenaClient client, Weather weather) {
        this.client = client;
        controls = new Controls(client, weather);
        overlay = new Overlay(client, weather);
    }

    /** Shows the client's game. {@code onQuit} runs when the player asks to close the window. */
    public static ArenaWindow open(ArenaClient client, Weather weather, Runnable onQuit) {
        ArenaWindow window = new ArenaWindow(client, weather);
        window.show(onQuit);
        return window;
    }

    public void close() {
        timer.stop();
        frame.dispose();
    }

    private void onFrame() {
        client.update(controls);
        overlay.sample();
        surface.repaint();
    }

    private void show(Runnable onQuit) {
        Mouse mouse = new Mouse();
        surface.addMouseListener(mouse);
        surface.addMouseMotionListener(mouse);
        surface.setBackground(Pen.NIGHT);
        surface.setCursor(Cursor.getPredefinedCursor(Cursor.CROSSHAIR_CURSOR));
        surface.setPreferredSize(new Dimension(FULL_WIDTH, Level.HEIGHT));
        frame.addKeyListener(controls);
        frame.addWindowListener(new WindowAdapter() {
            @Override
            public void windowClosing(WindowEvent event) {
                onQuit.run();
            }

            @Override
            public void windowDeactivated(WindowEvent event) {
                controls.releaseAll();
            }
        });
        frame.setContentPane(surface);
        frame.pack();
        frame.setLocationRelativeTo(null);
        frame.setVisible(true);
        timer.start();
    }

    private double scale() {
        return Math.min(surface.getWidth() / (double) FULL_WIDTH, surface.getHeight() / (double) Level.HEIGHT);
    }

    @SuppressWarnings("serial") // Never serialised.
    private final class Surface extends JPanel {
        @Override
        protected void paintComponent(Graphics graphics) {
            super.paintComponent(graphics);
            Graphics2D g = (Graphics2D) graphics.create();
            g.scale(scale(), scale());
            g.clipRect(0, 0, FULL_WIDTH, Level.HEIGHT);
            g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
            g.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
            Pen pen = new Pen(g);
            field.paint(pen, client, controls.draft());
            overlay.paint(pen);
            g.dispose();
            // X11 holds drawing back until it is flushed, which looks like a low frame rate.
            Toolkit.getDefaultToolkit().sync();
        }
    }

    private final class Mouse extends MouseAdapter {
        private Point2D pressed = new Point2D.Double();

        @Override
        public void mousePressed(MouseEvent event) {
            pressed = pointOf(event);
            controls.setTrigger(pressed.getX() < Level.WIDTH);
            mouseDragged(event);
        }

        @Override
        public void mouseReleased(MouseEvent event) {
            controls.setTrigger(false);
        }

        @Override
        public void mouseDragged(MouseEvent event) {
            mouseMoved(event);
            if (pressed.getX() >= Level.WIDTH) {
                overlay.onMouse(pressed, pointOf(event).getX());
            }
        }

        @Override
        public void mouseMoved(MouseEvent event) {
            controls.pointAt(pointOf(event));
        }

        private Point2D pointOf(MouseEvent event) {
            return new Point2D.Double(event.getX() / scale(), event.getY() / scale());
        }
    }
}
