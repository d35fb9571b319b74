"""How a page sends the operator elsewhere, without knowing the other pages."""

from PySide6.QtCore import QObject, Signal


class Navigation(QObject):
    """A page emits these signals, and the shell acts on them."""

    page_requested = Signal(str)
    """Go to the page with this title."""
    lab_requested = Signal(object)
    """Open this `Result` in the Fusion lab."""
    enrollment_requested = Signal(object)
    """Start to enroll someone from this list of files, which may be empty."""
    capture_requested = Signal(object)
    """Start to take new samples of this `Person`."""
    expired_requested = Signal()
    """List the people whose retention has expired."""
    mode_requested = Signal(object)
    """Close this session, and open one in this `Mode`."""
    gallery_requested = Signal(object)
    """Close this session, and open the gallery at this `Location`, or for None the usual one."""
