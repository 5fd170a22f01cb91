/** Only for the first signal: a second ends the process at once. Gives the function that stops listening. */
export function onStopSignal(stop: () => void): () => void {
  const signals = ["SIGINT", "SIGTERM"];
  const forget = (): void => signals.forEach((signal) => process.off(signal, once));
  const once = (): void => {
    forget();
    stop();
  };
  for (const signal of signals) process.on(signal, once);
  return forget;
}
