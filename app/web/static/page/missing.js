import { followTheme } from "../preferences.js";
import { dress } from "../words.js";

followTheme();
dress();
