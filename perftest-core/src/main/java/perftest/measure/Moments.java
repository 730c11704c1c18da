package perftest.measure;

/** The mean and sample variance of some values, in a form that pools across trials. */
public record Moments(long count, double mean, double variance) {
    public Moments plus(Moments other) {
        if (count == 0 || other.count == 0) {
            return count == 0 ? other : this;
        }
        long total = count + other.count;
        double meanDifference = other.mean - mean;
        double sumOfSquares = getSumOfSquares()
                + other.getSumOfSquares()
                + meanDifference * meanDifference * count * other.count / total;
        return new Moments(total, mean + meanDifference * other.count / total, sumOfSquares / (total - 1));
    }

    private double getSumOfSquares() {
        return count < 2 ? 0 : variance * (count - 1);
    }
}
