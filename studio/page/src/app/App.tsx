import { useEffect } from "preact/hooks";
import { RunPage } from "../run/RunPage";
import { ScenePage } from "../scene/ScenePage";
import { isConnected } from "../server/api";
import { Dialog } from "../ui/dialogs";
import { complain, Toast } from "../ui/notices";
import { Home } from "./Home";
import { begin } from "./opening";
import { goHome, place } from "./place";

export function App() {
  useEffect(
    () =>
      void begin()
        .catch(complain)
        .then(() => place.value ?? goHome()),
    [],
  );
  const now = place.value;
  return (
    <>
      {!isConnected.value && (
        <div class="lost" role="alert">
          The server has stopped. Your work is kept: start <code>weft studio</code> again in the
          same folder, and open the address that it prints.
        </div>
      )}
      {now?.kind === "home" && <Home />}
      {now?.kind === "run" && <RunPage key={now.path} path={now.path} />}
      {now?.kind === "scene" && <ScenePage key={now.doc} doc={now.doc} firstMode={now.mode} />}
      <Dialog />
      <Toast />
    </>
  );
}
