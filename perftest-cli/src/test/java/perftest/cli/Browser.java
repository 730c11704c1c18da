package perftest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.List;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** A page in headless Chromium, which a test drives as a reader would. */
final class Browser implements AutoCloseable {
    private static final String CHART =
            "const chart = [...document.querySelectorAll('.chart')].map(echarts.getInstanceByDom)"
                    + ".find((each) => each.getOption().title[0].text.startsWith(arguments[0]));"
                    + "const series = chart.getOption().series.filter((each) => each.id !== 'guides');";

    final ChromeDriver driver;

    Browser(CommandTestBase test, String page) {
        CommandTestBase.assumeInstalled("chromium", "chromedriver");
        ChromeOptions options = new ChromeOptions()
                .setBinary(findProgram(test, "chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--window-size=1280,1000")
                .addArguments(CommandTestBase.isRoot() ? List.of("--no-sandbox") : List.of());
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(findProgram(test, "chromedriver"))
                        .usingPort(CommandTestBase.findFreePort())
                        .build(),
                options);
        test.closeAfterTest(this);
        driver.get(test.directory.resolve(page).toUri().toString());
    }

    private static File findProgram(CommandTestBase test, String name) {
        return new File(test.startShell("command -v " + name)
                .assertExitCode(0)
                .getStdout()
                .strip());
    }

    WebElement findElement(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    @SuppressWarnings("unchecked")
    List<String> getTexts(String selector) {
        return (List<String>) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector);
    }

    List<String> getRowNames() {
        return getTexts("#results .name");
    }

    /** Opens the details of the row {@code name}, and returns them as lines of "heading: values". */
    List<String> openDetails(String name) {
        WebElement button = driver.findElements(By.cssSelector("#results .name button"))
                .get(getRowNames().indexOf(name));
        button.sendKeys(Keys.ENTER);
        return button.findElements(By.xpath("ancestor::tr/following-sibling::tr[1]//dt")).stream()
                .map(heading -> heading.getDomProperty("textContent") + ": "
                        + heading.findElement(By.xpath("following-sibling::dd")).getDomProperty("textContent"))
                .toList();
    }

    /** Returns the cells of the table's column whose heading is {@code title}. */
    List<String> getColumn(String title) {
        return getTexts("#results tbody tr:not(.details) td:nth-child("
                + (getTexts("#results th").indexOf(title) + 1) + ")");
    }

    List<String> getChartTitles() {
        return getTexts("#charts h2, #row-charts h2");
    }

    /** Returns "label=point count" for each series of a chart. */
    String describeSeries(String title) {
        return evaluateOnChart(title, "series.map((each) => each.name + '=' + each.data.length)");
    }

    List<String> getSeriesColors(String title) {
        return List.of(
                evaluateOnChart(title, "series.map((each) => each.color)").split(",", -1));
    }

    /** Returns whether the first element that matches {@code selector} needs no horizontal scrolling. */
    boolean fitsWidth(String selector) {
        WebElement element = findElement(selector);
        return element.getDomProperty("scrollWidth").equals(element.getDomProperty("clientWidth"));
    }

    /** Hovers over the point {@code index} of a chart's first series, and returns the lines of its tooltip. */
    List<String> readTooltip(String title, int index) {
        moveMouseTo(title, "chart.convertToPixel('grid', series[0].data[" + index + "].value)")
                .perform();
        Waits.waitUntil(
                "the tooltip",
                () -> !evaluateOnChart(title, "chart.getDom().querySelector('.tooltip')")
                        .equals("null"));
        return evaluateOnChart(
                        title,
                        "[...chart.getDom().querySelector('.tooltip').children].map((each) => each.textContent).join('\\n')")
                .lines()
                .toList();
    }

    void setFilter(String text) {
        findElement("#filter").sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.BACK_SPACE, text);
    }

    /** Evaluates {@code expression} with {@code chart} bound to the first chart whose title starts with {@code title}, and {@code series} to its data series. */
    String evaluateOnChart(String title, String expression) {
        return String.valueOf(driver.executeScript(CHART + "return String(" + expression + ")", title));
    }

    /** Returns every text on a chart's canvas, which is also what its saved image holds. */
    String getChartText(String title) {
        return evaluateOnChart(
                title,
                "chart.getZr().storage.getDisplayList(true).filter((each) => each.type === 'tspan').map((each) => each.style.text).join('|')");
    }

    /** Moves the mouse to {@code position}, an expression of pixel coordinates within the chart. */
    Actions moveMouseTo(String title, String position) {
        String[] pixel = evaluateOnChart(
                        title,
                        "(chart.getDom().scrollIntoView(), (" + position
                                + ").map((at, axis) => Math.round(at + chart.getDom().getBoundingClientRect()['xy'[axis]])))")
                .split(",", -1);
        return new Actions(driver).moveToLocation(Integer.parseInt(pixel[0]), Integer.parseInt(pixel[1]));
    }

    @Override
    public void close() {
        try {
            assertThat(driver.manage().logs().get("browser").getAll())
                    .noneMatch(entry -> entry.getMessage().contains("Uncaught"));
        } finally {
            driver.quit();
        }
    }
}
