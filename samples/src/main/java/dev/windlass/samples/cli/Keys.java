package dev.windlass.samples.cli;

import dev.windlass.reliability.ServerIdentity;
import dev.windlass.reliability.ServerKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Identity files and server keys, as options. */
public final class Keys {
    private Keys() {}

    /** Loads an identity. A missing one is not made up: after a typo, that would lock out all who pinned the key. */
    public static ServerIdentity load(Path file) {
        if (Files.notExists(file)) {
            throw new Failure("there is no identity file " + file + "; make one with 'windlass keygen " + file + "'");
        }
        try {
            return ServerIdentity.load(file);
        } catch (IOException e) {
            throw new Failure(String.valueOf(e.getMessage()));
        }
    }

    /** Unlike picocli's own message, this one leaves out the text, which may be a secret pasted by mistake. */
    static final class Parser implements ITypeConverter<ServerKey> {
        @Override
        public ServerKey convert(String text) {
            try {
                return ServerKey.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
