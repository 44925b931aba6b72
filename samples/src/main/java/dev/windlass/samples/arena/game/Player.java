package dev.windlass.samples.arena.game;

/** A line of the scoreboard. Ids start at 1 and are never used again. */
public record Player(int id, String name, int kills, int deaths) {
    public static final int NOBODY = 0;

    Player plus(int moreKills, int moreDeaths) {
        return new Player(id, name, kills + moreKills, deaths + moreDeaths);
    }
}
