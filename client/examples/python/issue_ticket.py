"""usage: issue_ticket.py SECRET_FILE PLAYER. Prints a pass that lasts an hour."""
import base64, hmac, json, re, sys, time  # noqa: E401

secret_id, secret = re.findall(r"(?m)^\s*lks1\.([\w-]+)\.(\w+)", open(sys.argv[1]).read())[-1]
claims = {"audience": "lockon", "player": sys.argv[2], "expires": int(time.time()) + 3600}
signed = f"lk1.{secret_id}." + base64.urlsafe_b64encode(json.dumps(claims).encode()).decode()
signature, key = (base64.urlsafe_b64encode(
    hmac.digest(bytes.fromhex(secret), (label + signed).encode(), "sha256")).decode()
    for label in ("lockon ticket ", "lockon key "))
print(f"{signed}.{signature}:{key}")
