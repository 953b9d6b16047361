import { captureOutput, exitWithError, findProgram } from "./shell.ts";

/** The Debian package and executable names of each program, by its environment variable. */
const PROGRAMS = {
  CHROMIUM: {
    debianPackage: "chromium",
    names: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
  },
  CHROMEDRIVER: { debianPackage: "chromium-driver", names: ["chromedriver"] },
  FIREFOX: {
    debianPackage: "firefox-esr",
    names: ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
  },
};

type PathVariable = keyof typeof PROGRAMS;

export const findBrowser = (variable: PathVariable) =>
  process.env[variable] ?? findProgram(PROGRAMS[variable].names);

const listMissingBrowsers = () =>
  (Object.keys(PROGRAMS) as PathVariable[]).filter((variable) => !findBrowser(variable));

/** As root on Debian, installs the browsers that the tests drive. Exits if any is still missing. */
export function installBrowsers(): void {
  const missing = listMissingBrowsers();
  if (missing.length === 0) return;
  const packages = missing.map((variable) => PROGRAMS[variable].debianPackage);
  if (process.getuid?.() === 0 && findProgram(["apt-get"])) {
    console.log(`Installing ${packages.join(", ")}`);
    captureOutput("apt-get", ["update"]);
    captureOutput("apt-get", ["install", "-y", "-qq", ...packages]);
  }
  if (listMissingBrowsers().length > 0) {
    exitWithError(
      `The browser tests need ${packages.join(", ")}. Install them (on Debian: sudo apt-get ` +
        `install ${packages.join(" ")}), or give their paths in ${missing.join(", ")}.`,
    );
  }
}
