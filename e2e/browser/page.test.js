// page_test.go runs this. One process has all the tests, so that they share a browser.
import "./reading.js";
import "./looking-back.js";
import "./acting.js";
import "./following.js";
import "./holding-still.js";
