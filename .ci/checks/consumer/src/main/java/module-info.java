module com.example.game {
    requires dev.windlass.reliability;
}
