"""A studio's own players, known by the JSON Web Tokens that its backend signs."""

from typing import Any

import jwt

from cardhall_protocol.errors import Code, Refused
from cardhall_server.gateway.identity import AN_ID, Identity, is_plain, player_id
from cardhall_server.settings import BadSetting, Settings

# Unless another is named, a key's algorithm is the first of these that it fits.
_FOR_PUBLIC_KEYS = ("RS256", "ES256", "EdDSA")


class JwtVerifier:
    """Checks a studio's tokens with the one key and algorithm that the settings name."""

    def __init__(self, settings: Settings) -> None:
        """Raises `BadSetting`."""
        self._settings = settings
        self._algorithm, self._key = _pinned(settings)

    def verify(self, token: str) -> Identity:
        settings = self._settings
        try:
            claims = jwt.decode(
                token,
                self._key,
                algorithms=[self._algorithm],
                audience=settings.jwt_audience or None,
                issuer=settings.jwt_issuer or None,
                # An `iat` is ahead whenever the backend's clock is, and a `sub` is often a number.
                options={"require": ["sub", "exp"], "verify_iat": False, "verify_sub": False},
            )
        except jwt.ExpiredSignatureError:
            message = "That token has expired. Sign in again for a fresh one."
            raise Refused(Code.BAD_TOKEN, message, reason="expired") from None
        except jwt.InvalidAlgorithmError:
            message = f"This server takes tokens that are signed with {self._algorithm}."
            raise Refused(Code.BAD_TOKEN, message) from None
        except jwt.InvalidSignatureError:
            raise Refused(Code.BAD_TOKEN, "That token's signature is wrong.") from None
        except jwt.DecodeError as error:
            message = f"That token is neither a guest's nor a well-formed JWT ({error!s:.80})."
            raise Refused(Code.BAD_TOKEN, message) from None
        except (jwt.PyJWTError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise Refused(Code.BAD_TOKEN, f"That token is not valid: {error!s:.100}.") from None
        player = player_id(claims["sub"])
        if player is None:
            raise Refused(Code.BAD_TOKEN, f"A token's `sub` is {AN_ID}.")
        # A player can't mend a name that the backend signed, so it is cut to fit.
        name = "".join(filter(is_plain, " ".join(str(claims.get("name") or "").split())))
        return Identity(player, (name or player)[: settings.name_length], token)


def _pinned(settings: Settings) -> tuple[str, Any]:
    """The algorithm comes from the settings, and never from a token."""
    flag, material = "--jwt-secret", settings.jwt_secret.encode()
    candidates: tuple[str, ...] = ("HS256",)
    if settings.jwt_public_key:
        flag, candidates = "--jwt-public-key", _FOR_PUBLIC_KEYS
        try:
            material = settings.jwt_public_key.read_bytes()
        except OSError as error:
            raise BadSetting(f"Can't read {flag}: {error}") from None
    if named := settings.jwt_algorithm.upper().replace("EDDSA", "EdDSA"):
        candidates = (named,)
    for name in candidates:
        try:
            algorithm = jwt.get_algorithm_by_name(name)
            key = algorithm.prepare_key(material)
        except (jwt.PyJWTError, NotImplementedError, ValueError, TypeError):
            continue
        if weakness := algorithm.check_key_length(key):
            raise BadSetting(f"{flag} is too short. {weakness}")
        if name.startswith("HS") == bool(settings.jwt_secret) and b"PRIVATE KEY" not in material:
            return name, key
    kind = "a secret" if settings.jwt_secret else "a public key in PEM"
    raise BadSetting(f"{flag} is not {kind} for {' or '.join(candidates)}.")
