"""Starting Chromium, for tests and benchmarks."""

import os
import shutil

# For sites under a name other than localhost.
OUR_NAMES = "--host-resolver-rules=MAP *.test 127.0.0.1"
FEATURES_OFF = (
    # Each window would load two pages for its address bar, which cost more than ours.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup"),
    *("InitialWebUI", "WebUIReloadButton"),
    # This list replaces Playwright's. These keep it in control, and the browser off the network.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect"),
    *("DestroyProfileOnBrowserClose", "PaintHolding", "ThirdPartyStoragePartitioning"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "MediaRouter", "LensOverlay"),
    *("AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    "Translate",
)


def chromium_path():
    return os.environ.get("EARMARK_TEST_CHROMIUM") or shutil.which("chromium")


def launch(playwright):
    options = [OUR_NAMES, "--disable-gpu", f"--disable-features={','.join(FEATURES_OFF)}"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=options)
