package dev.windlass.reliability.recovery;

import java.util.Arrays;

/**
 * What is remembered of a packet until it is acknowledged or lost. Its contents are notes of three numbers, which the
 * layer above writes and reads; none refers to an object, so a message can be freed while copies of it are in flight.
 */
public final class SentPacket {
    long id;
    long sentNanos;
    long inFlightBytes;
    long largestTold;
    int sizeBytes;
    boolean eliciting;
    boolean express;
    boolean settled;

    private long[] notes = new long[3];
    private int used;

    void reset(long packetId) {
        id = packetId;
        largestTold = -1;
        settled = false;
        used = 0;
    }

    public long id() {
        return id;
    }

    /** Adds a note. */
    public void note(int subject, long number, long detail) {
        if (used == notes.length) {
            notes = Arrays.copyOf(notes, used * 2);
        }
        notes[used++] = subject;
        notes[used++] = number;
        notes[used++] = detail;
    }

    /** Notes one number of a run: the detail counts consecutive numbers, so a packet of small messages needs one note. */
    public void noteRun(int subject, long number) {
        if (used > 0 && notes[used - 3] == subject && notes[used - 2] + notes[used - 1] == number) {
            notes[used - 1]++;
        } else {
            note(subject, number, 1);
        }
    }

    public int notes() {
        return used / 3;
    }

    public int subject(int note) {
        return (int) notes[3 * note];
    }

    public long number(int note) {
        return notes[3 * note + 1];
    }

    public long detail(int note) {
        return notes[3 * note + 2];
    }
}
