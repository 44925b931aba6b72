package dev.windlass.samples.arena.view;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.RoundRectangle2D;

/** The game's colours and shapes. Text is drawn as glyphs, never put in a component that would read it as HTML. */
record Pen(Graphics2D g) {
    static final Color NIGHT = new Color(0x0b111c);
    static final Color RAISED = new Color(0x1b2638);
    static final Color TEXT = new Color(0xe4ebf5);
    static final Color DIM = new Color(0x8a9ab3);
    static final Color ACCENT = new Color(0x4fe0c0);
    static final Color ALARM = new Color(0xff6470);

    static final Font SMALL = new Font(Font.SANS_SERIF, Font.PLAIN, 11);
    static final Font PLAIN = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
    static final Font BOLD = new Font(Font.SANS_SERIF, Font.BOLD, 12);
    static final Font LARGE = new Font(Font.SANS_SERIF, Font.BOLD, 19);

    static final float LEFT = 0;
    static final float CENTRE = 0.5f;
    static final float RIGHT = 1;

    private static final int[] TEAMS = {0xffb454, 0xff7aa8, 0x7ab8ff, 0xc49bff, 0xc8e86a, 0xff8a65, 0xf5e6a8};

    static Color colourOf(int id, int ownId) {
        return id == ownId ? ACCENT : new Color(TEAMS[Math.floorMod(id, TEAMS.length)]);
    }

    static Color faded(Color colour, double opacity) {
        int alpha = (int) (255 * Math.max(0, Math.min(1, opacity)));
        return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), alpha);
    }

    void text(String text, Font font, Color colour, float x, float y, float anchor) {
        g.setFont(font);
        g.setColor(colour);
        g.drawString(text, anchor == LEFT ? x : x - anchor * width(text, font), y);
    }

    int width(String text, Font font) {
        return g.getFontMetrics(font).stringWidth(text);
    }

    void box(Color colour, double x, double y, double width, double height, double corner) {
        g.setColor(colour);
        g.fill(new RoundRectangle2D.Double(x, y, width, height, corner, corner));
    }

    /** Fills whole pixels. Without smoothing it is cheap enough to do hundreds of times a frame. */
    void block(Color colour, int x, int y, int width, int height) {
        g.setColor(colour);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_OFF);
        g.fillRect(x, y, width, height);
        g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    }

    void disc(Color colour, double x, double y, double radius) {
        g.setColor(colour);
        g.fill(new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius));
    }

    void line(Color colour, float width, double x, double y, double endX, double endY) {
        g.setColor(colour);
        g.setStroke(new BasicStroke(width, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
        g.draw(new Line2D.Double(x, y, endX, endY));
    }
}
