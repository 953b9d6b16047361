const REGISTRATION_TIMEOUT_MS = 4000;

export const isHosted = location.protocol.startsWith("http");

/**
 * If the page needs the service worker's isolation headers for threads, this reloads it once and
 * never resolves. If no service worker is available, the page continues with one thread.
 */
export async function startServiceWorker(): Promise<void> {
  if (!isHosted || !("serviceWorker" in navigator)) return;
  document.head.append(
    Object.assign(document.createElement("link"), {
      rel: "manifest",
      href: "manifest.webmanifest",
    }),
  );
  const { serviceWorker } = navigator;
  const registration = serviceWorker
    .register("service-worker.js")
    .then(() => serviceWorker.ready)
    .catch(() => undefined);
  // If the service worker already served this page, another reload cannot isolate it.
  if (crossOriginIsolated || serviceWorker.controller || history.state?.reloaded) return;
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, REGISTRATION_TIMEOUT_MS));
  if (!(await Promise.race([registration, timeout]))) return;
  history.replaceState({ reloaded: true }, "");
  location.reload();
  await new Promise(() => {});
}
