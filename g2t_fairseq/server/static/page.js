// The page's parts. Each listens to its own controls, and to the events of state.js.
// Whatever comes from the user or the server enters the page as text, never as markup.
import "./steps.js";
import "./opening.js";
import "./reading.js";
import "./wording.js";
import "./samples.js";
import "./describing.js";
import "./review.js";
import "./download.js";
import "./own-text.js";
