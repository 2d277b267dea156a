//! Standard input and output for the protocol, with no system call or wake-up that a message does
//! not need.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use rustix::fs::OFlags;
use tokio::io::unix::AsyncFd;
use tokio::io::{AsyncRead, AsyncWrite, Interest, ReadBuf};

use super::{Input, Output};

const LEAST_ROOM: usize = 4 << 10;
const MOST_ROOM: usize = 64 << 10;

/// Node gives its children socket pairs, and others pipes. Anything else goes by a helper thread.
pub fn stdio() -> io::Result<(Input, Output)> {
    Ok(match unblocked(io::stdin(), false)?.zip(unblocked(io::stdout(), true)?) {
        Some((input, file)) => {
            // Only now, since the helper thread needs a socket to block.
            [&input, &file].into_iter().try_for_each(|it| rustix::io::ioctl_fionbio(it, true))?;
            let input = Inlet { file: watched(input, Interest::READABLE)?, room: LEAST_ROOM };
            (Box::new(input), Box::new(Outlet { file, waiting: None }))
        }
        None => (Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout())),
    })
}

fn unblocked(stream: impl AsFd, is_output: bool) -> io::Result<Option<File>> {
    let file = File::from(stream.as_fd().try_clone_to_owned()?);
    let kind = file.metadata()?.file_type();
    if kind.is_socket() {
        return Ok(Some(file));
    }
    // Opened afresh, since another process may share the pipe and expect it to block.
    let mut options = File::options();
    options.read(!is_output).write(is_output).custom_flags(OFlags::NONBLOCK.bits() as i32);
    let reopen = || options.open(format!("/proc/self/fd/{}", file.as_raw_fd())).ok();
    Ok((cfg!(target_os = "linux") && kind.is_fifo()).then(reopen).flatten())
}

#[expect(unsafe_code, reason = "tokio cannot tell that a descriptor stays open")]
fn watched(file: File, interest: Interest) -> io::Result<AsyncFd<File>> {
    // SAFETY: a `File` has the same descriptor until it is dropped, and none is swapped for another.
    Ok(unsafe { AsyncFd::register_with_interest(file, interest) }?)
}

struct Inlet {
    file: AsyncFd<File>,
    room: usize,
}

impl AsyncRead for Inlet {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        loop {
            let mut ready = ready!(self.file.poll_read_ready(context))?;
            // It has to be zeroed first, so a short message is not given much.
            let room = buffer.initialize_unfilled_to(buffer.remaining().min(self.room));
            let Ok(length) = ready.try_io(|file| file.get_ref().read(room)) else { continue };
            let length = length?;
            // A short read has emptied it, and more would be announced.
            let is_short = length < room.len();
            if is_short && length > 0 {
                ready.clear_ready();
            }
            self.room = if is_short { LEAST_ROOM } else { MOST_ROOM };
            buffer.advance(length);
            return Poll::Ready(Ok(()));
        }
    }
}

/// It is watched only while it is full. A socket would otherwise wake the host whenever it is read.
struct Outlet {
    file: File,
    waiting: Option<AsyncFd<File>>,
}

impl AsyncWrite for Outlet {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        loop {
            match &self.waiting {
                Some(waiting) => {
                    if let Ok(written) = ready!(waiting.poll_write_ready(context))?
                        .try_io(|it| it.get_ref().write(bytes))
                    {
                        return Poll::Ready(written);
                    }
                }
                None => match (&self.file).write(bytes) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                        self.waiting = Some(watched(self.file.try_clone()?, Interest::WRITABLE)?);
                    }
                    written => return Poll::Ready(written),
                },
            }
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        self.waiting = None;
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.poll_flush(context)
    }
}
