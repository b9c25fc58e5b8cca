"""Headless Chromium on the page of "pgshape serve"."""
import os
import shutil
from typing import Any, Callable

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ['--headless', '--disable-gpu', '--enable-unsafe-swiftshader', '--disable-quic',
         '--no-first-run', '--disable-background-networking', '--disable-component-update',
         '--disable-sync', '--disable-dev-shm-usage', '--no-proxy-server']

# Nothing is loading, and every picture in the window has come.
SETTLED = '''return document.querySelector('main > *') && !document.querySelector('.loading') &&
    [...document.images].every(i => i.complete || i.getBoundingClientRect().top > innerHeight)'''


class Browser:
    def __init__(self, address: str) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which('chromium') or 'chromium'
        for flag in FLAGS + (['--no-sandbox'] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability('goog:loggingPrefs', {'browser': 'WARNING'})
        self.address = address
        self.driver = webdriver.Chrome(service=Service('chromedriver'), options=options)
        self.resize(1280, 800)

    def resize(self, width: int, height: int) -> None:
        self.driver.execute_cdp_cmd('Emulation.setDeviceMetricsOverride', {
            'width': width, 'height': height, 'deviceScaleFactor': 1, 'mobile': False})

    def run(self, script: str) -> Any:
        return self.driver.execute_script(script)

    def wait(self, condition: Callable[[], Any]) -> Any:
        waiting = WebDriverWait(self.driver, 120, 0.05, [StaleElementReferenceException])
        return waiting.until(lambda _: condition())

    def settle(self) -> None:
        self.wait(lambda: self.run(SETTLED))

    def open(self, screen: str) -> None:
        """Loads the page anew, as from a bookmark."""
        self.driver.get('about:blank')
        self.driver.get(f'{self.address}#/{screen}')
        self.settle()

    def find(self, selector: str) -> Any:
        return self.wait(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector))[0]

    def texts(self, selector: str) -> list[str]:
        return list(self.driver.execute_script(
            'return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)',
            selector))

    def errors(self) -> list[str]:
        """Those in the console since the last call."""
        return [entry['message'] for entry in self.driver.get_log('browser')
                if entry['level'] == 'SEVERE']
