import { render } from "preact";
import "uplot/dist/uPlot.min.css";
import { App } from "./app/App";
import "./ui/controls.css";
import "./ui/layout.css";
import "./ui/drawing.css";

render(<App />, document.body);
