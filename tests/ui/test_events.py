import ssl

from PySide6.QtWidgets import QAbstractButton, QLineEdit
from standardwebhooks import Webhook

from station.app.preferences import desk_name
from station.demo.people import CAST
from station.ui.session.launch import Mode
from tests.receivers import WebServer, make_certificate


def test_a_webhook_is_set_up_tested_used_and_turned_off(driver, replay, ada):
    with WebServer() as server:
        driver.go("Settings")
        driver.type("This desk's name", "Front door")
        driver.click("Set up the webhook")
        driver.type("Address", "door.invalid")
        driver.click("Save")
        driver.see("must start with https:// or http://")
        driver.type("Address", server.url)
        secret = driver.find(QLineEdit, "Signing secret").text()
        driver.click("Save")
        driver.see("Nothing sent yet")
        driver.click("Send a test to the webhook")
        driver.see("Delivered")
        test = Webhook(secret).verify(server.requests[0].body, server.requests[0].headers)
        assert (test["decision"], test["desk"], desk_name()) == ("test", "Front door", "Front door")

        assert driver.identify(ada).subject.name == "Ada"
        driver.click("Back to the camera")
        replay.play(CAST[0].take(7, video=True), lead=2, tail=60)
        driver.until(lambda: len(server.events) > 1)
        assert server.events[1]["source"] == "walk_up"  # And not the files before it.

        server.answer = lambda event: 404
        driver.go("Settings")
        driver.click("Send a test to the webhook")
        driver.see("answered 404 Not Found")
        for button in ("Change the webhook", "Turn off", "Turn off"):
            driver.click(button)
        driver.until(lambda: not driver.session.records.settings.webhook)


def test_a_broker_gets_any_password_and_a_certificate_of_the_sites_own(start, tmp_path):
    driver = start()
    pem = make_certificate(tmp_path)[0].read_text()
    (tmp_path / "site.cer").write_bytes(ssl.PEM_cert_to_DER_cert(pem))
    with WebServer() as server:  # Only so that the port is ours.
        place = f"127.0.0.1:{server.server_port}"
        driver.go("Settings")
        driver.click("Set up the MQTT broker")
        for name, text in (("Address", f"mqtts://{place}"), ("User", "a@b"), ("Password", "#/:?")):
            driver.type(name, text)
        driver.click("Trust your own certificate")
        driver.pick(tmp_path / "site.cer")
        driver.find(QAbstractButton, "Stop trusting your own certificate")
        driver.click("Save")
        driver.see("Failed")
        settings = driver.session.desk.settings
        assert settings.mqtt == f"mqtts://a%40b:%23%2F%3A%3F@{place}"
        assert settings.trusted_certificate == pem.strip()
        driver.click("Change the MQTT broker")
        assert driver.find(QLineEdit, "Address").text() == f"mqtts://{place}"
        assert driver.find(QLineEdit, "Password").text() == "#/:?"
        driver.click("Cancel")
        driver.session.desk.configure(mqtt="")


def test_guest_mode_offers_no_receiver(start):
    driver = start(Mode.GUEST)
    driver.go("Settings")
    driver.see("send no events")
