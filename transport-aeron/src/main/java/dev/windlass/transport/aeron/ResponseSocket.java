package dev.windlass.transport.aeron;

import io.aeron.driver.DriverConductorProxy;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.media.SendChannelEndpoint;
import io.aeron.driver.media.UdpChannel;
import io.aeron.protocol.HeaderFlyweight;
import io.aeron.protocol.StatusMessageFlyweight;
import java.net.InetSocketAddress;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.status.AtomicCounter;

/** The sending socket of an embedded server, where the status messages of all its clients arrive. */
final class ResponseSocket extends SendChannelEndpoint {
    private final Backlog backlog = new Backlog(this);
    private final StatusMessageFlyweight status = new StatusMessageFlyweight(backlog.frame);

    private ResponseSocket(UdpChannel channel, AtomicCounter indicator, MediaDriver.Context context) {
        super(channel, indicator, context);
    }

    static SendChannelEndpoint orPlain(UdpChannel channel, AtomicCounter indicator, MediaDriver.Context context) {
        return channel.isResponseControlMode()
                ? new ResponseSocket(channel, indicator, context)
                : new SendChannelEndpoint(channel, indicator, context);
    }

    @Override
    public void onStatusMessage(
            StatusMessageFlyweight first,
            UnsafeBuffer buffer,
            int length,
            InetSocketAddress source,
            DriverConductorProxy conductor) {
        super.onStatusMessage(first, buffer, length, source, conductor);
        // Our clients send no other kind of frame here.
        backlog.drain((type, nextLength, nextSource) -> {
            if (type == HeaderFlyweight.HDR_TYPE_SM && nextLength >= StatusMessageFlyweight.HEADER_LENGTH) {
                super.onStatusMessage(status, backlog.frame, nextLength, nextSource, conductor);
            }
        });
    }
}
