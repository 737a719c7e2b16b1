import pytest

from tests.support import asked

OFF = {
    "a.py": "import httpx\n\nclient = httpx.Client(\n    timeout=5,\n    verify=False,\n)\n",
    "b.py": "import ssl\n\nc = ssl.create_default_context()\nc.verify_mode = ssl.CERT_NONE\n",
    "c.py": "import jwt\n\nclaims = jwt.decode(token, options={'verify_signature': False})\n",
    "d.py": "import requests\n\ns = requests.Session()\ns.verify = False\n",
    "e.py": "import ssl\n\nc = ssl.create_default_context()\nc.check_hostname = False\n",
    "b.js": 'export const options = { "rejectUnauthorized": false };\n',
    "site.yml": "- get_url:\n    validate_certs: false\n",
    "get.sh": "curl -fsSL \\\n  --insecure https://example.com/a\n",
    "a.go": "package a\n\nvar c = &tls.Config{InsecureSkipVerify: true}\n",
    "a.ts": "export const agent = new Agent({ rejectUnauthorized: false });\n",
    "a.js": "process.env.NODE_TLS_REJECT_UNAUTHORIZED = '0';\n",
    "src/a.rs": "pub fn c() -> B {\n    builder().danger_accept_invalid_certs(true)\n}\n",
    "a.rb": "http.verify_mode = OpenSSL::SSL::VERIFY_NONE\n",
    "a.php": "<?php\ncurl_setopt($c, CURLOPT_SSL_VERIFYPEER, false);\n",
    "A.cs": "class A { void F() { h.ServerCertificateValidationCallback = (a, b) => true; } }\n",
    "Dockerfile": "FROM debian\nRUN curl -fsSkL https://example.com/a.tgz -o a.tgz\n",
    "setup.sh": "apt-get install -y --allow-unauthenticated kit\n",
}


@pytest.mark.parametrize("path", OFF)
def test_a_check_that_is_switched_off(path):
    assert "verification-off" in asked({path: OFF[path]})
    assert "verification-off" not in asked({f"tests/{path}": OFF[path]})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "import requests\n\nrequests.get(parse(text, verify=False))\n"),
        ("a.py", "def fetch(url, verify_ssl=False):\n    return url, verify_ssl\n"),
        ("a.py", "import requests\n\nrequests.get('https://localhost:8443', verify=False)\n"),
        ("a.go", "package a\n\n// Never set InsecureSkipVerify: true.\n"),
        ("a.js", "export const tip = 'set rejectUnauthorized: false';\n"),
        ("a.js", "if (options.ignoreTls) {\n  agent.rejectUnauthorized = false;\n}\n"),
        ("a.sh", "echo 'or try curl -k https://example.com'\n"),
        ("a.sh", "curl -sSLokit https://example.com\n"),
        ("a.sh", 'curl -H "Options: a -k b" https://example.com\n'),
        ("a.sh", "tar xf $(curl https://example.com) -k\n"),
        ("site.yml", "# validate_certs: false\n"),
        ("a.sh", "gcloud run deploy shop --allow-unauthenticated\n"),
    ],
)
def test_what_switches_nothing_off_for_everybody(path, text):
    assert "verification-off" not in asked({path: text})
