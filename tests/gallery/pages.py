"""What the holder of a gallery's key can read in its file."""

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from station.gallery.keys import Key

PAGE, RESERVED, SALT = 4096, 80, 16


def decrypted(gallery):
    """Every page, free ones too, decrypted without SQLCipher: AES-256-CBC, then IV and HMAC."""
    aes = algorithms.AES(Key.parse(gallery.recovery_key()).secret)
    assert {path.name for path in gallery.folder.iterdir()} <= {"gallery.db", "gallery.lock"}
    content = (gallery.folder / "gallery.db").read_bytes()
    pages = [content[max(start, SALT) : start + PAGE] for start in range(0, len(content), PAGE)]
    return b"".join(
        Cipher(aes, modes.CBC(page[-RESERVED:][:16])).decryptor().update(page[:-RESERVED])
        for page in pages
    )
