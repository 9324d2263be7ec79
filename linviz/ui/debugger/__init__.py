"""The debugger's part of the window: stepping by line, Inspect, breakpoints and watches."""
