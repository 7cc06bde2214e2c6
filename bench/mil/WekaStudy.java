import java.io.BufferedReader;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;

/**
 * Ten-fold cross-validation of one Weka classifier on each of a list of ARFF files: FILE,FILE CLASSIFIER OPTIONS...
 * Prints a line a file: accuracy and CPU seconds. Those are this thread's, so Java's compiler and collector are free.
 */
public class WekaStudy {
  public static void main(String[] args) throws Exception {
    for (String file : args[0].split(",")) {
      Instances data = new Instances(new BufferedReader(new FileReader(file)));
      data.setClassIndex(data.numAttributes() - 1);
      Classifier classifier = Classifier.forName(args[1], Arrays.copyOfRange(args, 2, args.length));
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      Evaluation result = new Evaluation(data);
      result.crossValidateModel(classifier, data, 10, new Random(1));
      double seconds = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start) / 1e9;
      System.out.println("\nresult " + result.pctCorrect() / 100 + " " + seconds);
    }
  }
}
