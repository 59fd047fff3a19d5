import "./canvas.js";
import "./cards.js";
import "./controls.js";
import "./forms.js";
import "./keyboard.js";
import "./log.js";
import { start } from "./page.js";

start();
