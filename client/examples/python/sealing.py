"""Counters, keys and the three suites: "Sealing" in docs/protocol.md."""

import base64
import hashlib
import hmac

from nacl import bindings
from nacl.exceptions import CryptoError

SUITES = ("open", "chacha20poly1305", "hmacSha256")
TAG_BYTES = 16
WINDOW = 64


def split_pass(text: str) -> tuple[str, bytes]:
    """The ticket, which is sent, and the session key, which never is."""
    ticket, _, key = text.strip().partition(":")
    if not key:
        raise ValueError("the pass has no key after its colon")
    return ticket, base64.urlsafe_b64decode(key + "==")


class Seal:
    """The client's end of both directions."""

    def __init__(self, suite: str, session_key: bytes, hello: bytes, challenge: bytes) -> None:
        transcript = hashlib.sha256(hello).digest() + hashlib.sha256(challenge).digest()
        self.suite = suite
        self.client_key = hmac.digest(session_key, b"lockon client " + transcript, "sha256")
        self.server_key = hmac.digest(session_key, b"lockon server " + transcript, "sha256")
        self.sent = [0, 0]
        self.received: list[set[int]] = [set(), set()]

    def seal(self, channel: int, body: bytes) -> bytes:
        counter = self.sent[channel].to_bytes(4, "big")
        self.sent[channel] += 1
        nonce = _nonce(channel, counter)
        if self.suite == "chacha20poly1305":
            body = bindings.crypto_aead_chacha20poly1305_ietf_encrypt(
                body, None, nonce, self.client_key)
        elif self.suite == "hmacSha256":
            body += _tag(self.client_key, nonce, body)
        return counter + body

    def open(self, channel: int, message: bytes) -> bytes | None:
        """The body, or None for a message that is forged or replayed."""
        counter, had = int.from_bytes(message[:4], "big"), self.received[channel]
        if len(message) <= 4 or counter in had or counter <= max(had, default=0) - WINDOW:
            return None
        body = self._check(_nonce(channel, message[:4]), message[4:])
        if body is not None:
            self.received[channel] = {old for old in had if old > counter - WINDOW} | {counter}
        return body

    def _check(self, nonce: bytes, sealed: bytes) -> bytes | None:
        if self.suite == "open":
            return sealed
        if len(sealed) <= TAG_BYTES:
            return None
        if self.suite == "hmacSha256":
            body, tag = sealed[:-TAG_BYTES], sealed[-TAG_BYTES:]
            return body if hmac.compare_digest(tag, _tag(self.server_key, nonce, body)) else None
        try:
            return bindings.crypto_aead_chacha20poly1305_ietf_decrypt(
                sealed, None, nonce, self.server_key)
        except CryptoError:
            return None


def _nonce(channel: int, counter: bytes) -> bytes:
    return bytes(7) + bytes([channel]) + counter


def _tag(key: bytes, nonce: bytes, body: bytes) -> bytes:
    return hmac.digest(key, nonce + body, "sha256")[:TAG_BYTES]
