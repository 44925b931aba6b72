package dev.windlass.samples.chat;

import picocli.CommandLine.Command;

/** {@code windlass chat}. Read {@link ChatRoom} for a server's side of the SDK, and {@link ChatClient} for a client's. */
@Command(
        name = "chat",
        description = "Chat between processes: 'chat serve', then 'chat join localhost:7777'.",
        subcommands = {ChatServeCommand.class, ChatJoinCommand.class})
public final class ChatCommand {}
